// Package gather reads what people collect from clusters, and sorts it into one set of objects for each cluster.
package gather

import (
	"errors"
	"fmt"
	"io"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/ocp-repro/ocp-repro/framework/aws"
	"github.com/ocp-repro/ocp-repro/framework/diagnosis"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
)

// Limits bound what one call reads.
type Limits struct {
	// File bounds one file of objects, Objects all such files together, and Archived all that the archives hold.
	File, Objects, Archived int64
	Entries                 int
	// Layers counts archives and compressions inside each other: a .tar.gz is two.
	Layers int
}

// DefaultLimits are several times what a must-gather of 500 nodes needs.
var DefaultLimits = Limits{File: 256 << 20, Objects: 4 << 30, Archived: 64 << 30, Entries: 2_000_000, Layers: 8}

// ErrLimit ends the reading, where damage only passes over one file.
var ErrLimit = errors.New("past the limit")

// Stdin is the path that means standard input.
const Stdin = "-"

// Request says what to read.
type Request struct {
	Paths  []string
	Stdin  io.Reader
	Kinds  []evidence.Kind
	Limits Limits
}

// Result is what was in it.
type Result struct {
	Clusters   []*Cluster
	Instances  []aws.Instance
	PassedOver []diagnosis.PassedOver
}

// reader walks on one goroutine, because archives are streams, and parses on several.
type reader struct {
	Request
	catalog catalog
	decoder decoder
	parse   chan func()
	files   []*file
	// What counts against the limits so far.
	objects, archived int64
	entries           int
}

// Read reads folders, archives and files.
func Read(request Request) (Result, error) {
	r := &reader{Request: request, catalog: newCatalog(request.Kinds), parse: make(chan func())}
	var parsers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), 4) {
		parsers.Go(func() {
			for job := range r.parse {
				job()
			}
		})
	}
	var err error
	for _, name := range slices.Compact(slices.Sorted(slices.Values(request.Paths))) {
		if err = r.readPath(name); err != nil {
			break
		}
	}
	close(r.parse)
	parsers.Wait()
	if err != nil {
		return Result{}, err
	}
	return assemble(withoutStrays(r.files)), nil
}

// withoutStrays drops what lies in a must-gather's other folders, such as Insights' copies and static pods' manifests.
func withoutStrays(files []*file) []*file {
	roots, insights := map[string]bool{}, map[string]bool{}
	for _, f := range files {
		if f.place.laidOut {
			roots[f.place.root] = true
			insights[f.place.root] = insights[f.place.root] || f.place.insights
		}
	}
	belowARoot := func(dir string) bool {
		for dir != path.Dir(dir) {
			if dir = path.Dir(dir); roots[dir] {
				return true
			}
		}
		return false
	}
	return slices.DeleteFunc(files, func(f *file) bool {
		if f.place.laidOut {
			return insights[f.place.root] && path.Base(path.Dir(f.place.root)) == "insights-data" &&
				belowARoot(f.place.root)
		}
		return !f.named && !f.isNote() && belowARoot(path.Dir(f.path))
	})
}

func assemble(files []*file) (result Result) {
	slices.SortStableFunc(files, func(a, b *file) int { return strings.Compare(a.path, b.path) })
	for _, f := range files {
		result.Instances = append(result.Instances, f.instances...)
		if f.problem != nil {
			result.PassedOver = append(result.PassedOver,
				diagnosis.PassedOver{Path: shown(f.path), Cause: f.problem.Error()})
		}
	}
	var unplaced []*Cluster
	result.Clusters, unplaced = group(sourcesOf(files))
	for _, c := range unplaced {
		result.PassedOver = append(result.PassedOver, diagnosis.PassedOver{
			Path: c.Name(),
			Cause: "nothing says which of the clusters it is from, so it is judged alone; " +
				"keep each cluster's files in a folder of their own",
		})
	}
	result.PassedOver = slices.Compact(result.PassedOver)
	return result
}

func overLimit(what string, limit int64) error {
	return fmt.Errorf("%w of %d MiB for %s", ErrLimit, limit>>20, what)
}
