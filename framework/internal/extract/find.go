package extract

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ocp-repro/ocp-repro/framework/internal/gather"
)

// wanted is an object as the user names it.
type wanted struct{ text, kind, namespace, name string }

func parseWanted(texts []string) (all []wanted, err error) {
	if len(texts) == 0 {
		return nil, errors.New("--from needs --object KIND/NAME, to say what to take")
	}
	for _, text := range texts {
		parts := strings.Split(text, "/")
		if len(parts) < 2 || len(parts) > 3 || slices.Contains(parts, "") {
			return nil, fmt.Errorf(
				"--object %q: write KIND/NAME or KIND/NAMESPACE/NAME, such as MachineSet/worker-a",
				text,
			)
		}
		w := wanted{text: text, kind: strings.ToLower(parts[0]), name: parts[len(parts)-1]}
		if len(parts) == 3 {
			w.namespace = parts[1]
		}
		all = append(all, w)
	}
	return all, nil
}

// isKind takes a kind or its plural, in any case, with or without its group.
func isKind(o *gather.Object, text string) bool {
	kind, group, hasGroup := strings.Cut(text, ".")
	return (strings.EqualFold(kind, o.Kind) || kind == pluralOf(o)) && (!hasGroup || group == o.Group)
}

// find returns the objects of the one cluster that has all that is wanted, and those among them.
func find(clusters []*gather.Cluster, all []wanted) (objects, found []*gather.Object, err error) {
	in := map[*gather.Object]*gather.Cluster{}
	for _, cluster := range clusters {
		for _, o := range cluster.Objects() {
			in[o], objects = cluster, append(objects, o)
		}
	}
	if objects == nil {
		return nil, nil, errors.New("--from has no objects: give a must-gather, an oc adm inspect folder, " +
			"a hypershift dump or the output of oc get -o yaml")
	}
	for _, w := range all {
		matches, err := w.among(objects)
		if err != nil {
			return nil, nil, fmt.Errorf("--object %s: %w", w.text, err)
		}
		found = append(found, matches...)
	}
	for _, o := range found {
		if in[o] != in[found[0]] {
			return nil, nil, fmt.Errorf("%s is in %s, and %s in %s: give --from the files of one cluster",
				describe(found[0]), in[found[0]].Name(), describe(o), in[o].Name())
		}
	}
	return slices.DeleteFunc(objects, func(o *gather.Object) bool { return in[o] != in[found[0]] }), found, nil
}

// among returns several only if several clusters have the object.
func (w wanted) among(objects []*gather.Object) (matches []*gather.Object, err error) {
	var kinds, names, choices []string
	for _, o := range objects {
		if kinds = append(kinds, o.Kind); !isKind(o, w.kind) {
			continue
		}
		names = append(names, qualified(o.Namespace, o.Name))
		if o.Name == w.name && (w.namespace == "" || w.namespace == o.Namespace) {
			matches, choices = append(matches, o), append(choices, spelledOut(o))
		}
	}
	switch {
	case names == nil:
		return nil, fmt.Errorf("--from has nothing of that kind, only %s", some(kinds))
	case matches == nil:
		return nil, fmt.Errorf("--from has none of that name, only %s", some(names))
	case len(distinct(choices)) > 1:
		return nil, fmt.Errorf("there are several: write one of %s", some(choices))
	}
	return matches, nil
}

// spelledOut ends a kind of the core group with a dot, which tells it from another group's.
func spelledOut(o *gather.Object) string {
	return o.Kind + "." + o.Group + "/" + qualified(o.Namespace, o.Name)
}

func distinct(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }

const mostChoices = 30

func some(texts []string) string {
	if texts = distinct(texts); len(texts) > mostChoices {
		return fmt.Sprintf("%s and %d more", strings.Join(texts[:mostChoices], ", "), len(texts)-mostChoices)
	}
	return strings.Join(texts, ", ")
}
