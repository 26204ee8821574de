package gather

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"reflect"
	"strings"
	"testing"

	"github.com/ulikunitz/xz"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/ocp-repro/ocp-repro/framework/evidence"
)

const podList = `---
apiVersion: v1
items:
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      note: |
        spec:
          volumes: kept
    name: a
    namespace: one
  spec:
    containers:
    - args:
      - --verbose
      name: main
kind: PodList
`

var smallLimits = Limits{File: 1 << 20, Objects: 2 << 20, Archived: 8 << 20, Entries: 20, Layers: 4}

func readBytes(data []byte) (Result, error) {
	return Read(Request{
		Paths:  []string{Stdin},
		Stdin:  bytes.NewReader(data),
		Kinds:  []evidence.Kind{evidence.Pods},
		Limits: smallLimits,
	})
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func through[W io.WriteCloser](wrap func(io.Writer) W, data []byte) []byte {
	var out bytes.Buffer
	w := wrap(&out)
	must(must(w.Write(data)), w.Close())
	return out.Bytes()
}

func gzipped(data []byte) []byte { return through(gzip.NewWriter, data) }

func xzipped(data []byte) []byte {
	return through(func(w io.Writer) *xz.Writer { return must(xz.NewWriter(w)) }, data)
}

func tarred(data []byte, names ...string) []byte {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for _, name := range names {
		must(0, w.WriteHeader(&tar.Header{Name: name, Size: int64(len(data))}))
		must(w.Write(data))
	}
	must(0, w.Close())
	return out.Bytes()
}

func zipped(data []byte, name string) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	must(must(must(w.Create(name)).Write(data)), w.Close())
	return out.Bytes()
}

// FuzzRead covers the archive readers and everything behind them.
func FuzzRead(f *testing.F) {
	archive := tarred([]byte(podList), "mg/namespaces/one/core/pods.yaml", "mg/timestamp",
		"mg/hostedcluster-a/namespaces/one/core/pods.yaml")
	for _, seed := range [][]byte{
		archive, gzipped(archive), xzipped(archive), zipped(archive, `a\b.tar`), []byte(podList), nil,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		result, err := readBytes(data)
		if err != nil && !errors.Is(err, ErrLimit) {
			t.Fatalf("damage must pass a file over, not end the reading: %v", err)
		}
		for _, cluster := range result.Clusters {
			_, err := evidence.List[struct{}](cluster.Collect(t.Context(), evidence.In("", evidence.Pods)...),
				evidence.Pods)
			if err != nil && result.PassedOver == nil && !errors.Is(err, evidence.ErrNotCollected) &&
				!bytes.Contains(data, []byte("not-collected")) {
				t.Fatalf("pods are unreadable, and no file was named: %v", err)
			}
		}
	})
}

// FuzzDecode covers YAML and JSON.
func FuzzDecode(f *testing.F) {
	for _, seed := range []string{
		podList, podList + podList[4:], string(must(yaml.YAMLToJSON([]byte(podList)))), `[{"kind":"Pod"}] {}`,
		"Reservations: []",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		documents, _ := new(decoder).decode(text)
		for _, d := range documents {
			for _, one := range append(d.items, d) {
				if !json.Valid(one.json) {
					t.Fatalf("not JSON: %q", one.json)
				}
			}
		}
	})
}

// tree draws values whose keys and text look like the ones that are cut on.
func tree(depth int) *rapid.Generator[any] {
	text := rapid.SampledFrom([]any{
		"", "x", 1, nil, "a\nenv:\n- b\n", "- x\n\n# y\n---\nitems:\n", "\n  volumes: z",
		strings.Repeat("args: long ", 20),
	})
	if depth == 0 {
		return text
	}
	keys := rapid.SampledFrom([]string{
		"spec", "containers", "env", "args", "volumes", "status", "images", "template", "name",
	})
	return rapid.OneOf(text, rapid.MapOfN(keys, tree(depth-1), 1, 4).AsAny(),
		rapid.SliceOfN(rapid.MapOfN(keys, tree(depth-1), 1, 3).AsAny(), 1, 2).AsAny())
}

func TestPiecesEqualTheWhole(t *testing.T) {
	items := rapid.Custom(func(t *rapid.T) any {
		return map[string]any{"kind": "Pod", "spec": tree(3).Draw(t, "spec"), "status": tree(2).Draw(t, "status")}
	})
	for seed := range 300 {
		text := must(yaml.Marshal(map[string]any{
			"apiVersion": "v1", "kind": "List", "items": rapid.SliceOfN(items, 1, 3).Example(seed),
		}))
		var whole struct{ Items []any }
		must(0, yaml.Unmarshal(text, &whole))
		pieces, err := new(decoder).decodeInPieces(text)
		if err != nil || len(pieces.items) != len(whole.Items) {
			t.Fatalf("got %d items and %v from\n%s", len(pieces.items), err, text)
		}
		for i, item := range pieces.items {
			var got any
			must(0, json.Unmarshal(item.json, &got))
			if want := whole.Items[i]; !reflect.DeepEqual(got, want) {
				t.Fatalf("got %v, want %v, from\n%s", got, want, text)
			}
		}
	}
}
