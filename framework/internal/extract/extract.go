// Package extract takes a few objects out of what was collected from a cluster, and makes a fixture of them.
package extract

import (
	"errors"
	"fmt"
	"io"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kjson "k8s.io/apimachinery/pkg/util/json"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/internal/gather"
)

// Request names what to read, and the objects to start from, each as KIND/NAME or KIND/NAMESPACE/NAME.
type Request struct {
	Paths, Objects []string
	Stdin          io.Reader
}

// Fixture is what was taken.
type Fixture struct {
	// Text is a template that gives the objects, owners first.
	Text []byte
	// Kind and Name are those of the first object that was asked for, as a spec names them.
	Kind, Name string
	// Kinds are the custom ones, which a hub has to serve.
	Kinds component.Kinds
	// Taken and LeftOut have a line for each object, or part of one.
	Taken, LeftOut []string
}

// object is one that is taken.
type object struct {
	*gather.Object
	content unstructured.Unstructured
	// meta is as it was collected.
	meta metav1.ObjectMeta
	// owners are those that are taken too.
	owners, names []*object
}

func describe(o *gather.Object) string { return o.Kind + " " + qualified(o.Namespace, o.Name) }

func qualified(namespace, name string) string {
	if namespace == "" {
		return name
	}
	return namespace + "/" + name
}

// extraction is the work on one cluster.
type extraction struct {
	index
	taken   map[*gather.Object]*object
	leftOut []string
}

func (e *extraction) leaveOut(format string, args ...any) {
	if line := fmt.Sprintf(format, args...); !slices.Contains(e.leftOut, line) {
		e.leftOut = append(e.leftOut, line)
	}
}

// Read takes the objects, all that they own, and all that any of those name.
func Read(request Request) (fixture Fixture, err error) {
	wanted, err := parseWanted(request.Objects)
	if err != nil {
		return fixture, err
	}
	read, err := gather.Read(gather.Request{
		Paths: request.Paths, Stdin: request.Stdin, Kinds: gather.EveryKind(), Limits: gather.DefaultLimits,
	})
	if err != nil {
		return fixture, fmt.Errorf("--from: %w", err)
	}
	all, roots, err := find(read.Clusters, wanted)
	if err != nil {
		return fixture, withUnread(err, read)
	}
	e := &extraction{index: newIndex(all), taken: map[*gather.Object]*object{}}
	objects, err := e.follow(roots)
	if err != nil {
		return fixture, err
	}
	fixture.Kind, fixture.Name = roots[0].String(), qualified(roots[0].Namespace, roots[0].Name)
	credentials := learnCredentials(e.index, objects)
	for _, o := range objects {
		e.dropServerFields(o)
		for _, field := range credentials.mask(o.content.Object) {
			e.leaveOut("%s: the value of %s", describe(o.Object), field)
		}
		fixture.Taken = append(fixture.Taken, describe(o.Object))
	}
	for _, file := range read.PassedOver {
		e.leaveOut("whatever is in %s", file)
	}
	fixture.Kinds, fixture.LeftOut = customKinds(objects), e.leftOut
	fixture.Text, err = write(objects)
	return fixture, err
}

// mostUnread keeps an error readable.
const mostUnread = 5

// withUnread names the files that may have had what was not found.
func withUnread(err error, read gather.Result) error {
	for i, file := range read.PassedOver {
		if i == mostUnread {
			return fmt.Errorf("%w\nand %d more", err, len(read.PassedOver)-i)
		}
		err = fmt.Errorf("%w\npassed over %s", err, file)
	}
	return err
}

// decode refuses metadata of the wrong type, of which the getters of unstructured would give none.
func decode(o *gather.Object) (*object, error) {
	var head metav1.PartialObjectMetadata
	decoded := &object{Object: o}
	if err := errors.Join(
		kjson.Unmarshal(o.JSON, &head),
		kjson.Unmarshal(o.JSON, &decoded.content.Object),
	); err != nil {
		return nil, fmt.Errorf("%s: its metadata is not valid: %w", describe(o), err)
	}
	decoded.meta = head.ObjectMeta
	return decoded, nil
}
