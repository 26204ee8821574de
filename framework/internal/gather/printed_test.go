package gather

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"
)

// agreesWithLibrary fails if the text is read otherwise than by the library, and reports whether it was read.
func agreesWithLibrary(t *testing.T, text []byte) bool {
	t.Helper()
	got, outline, read := printedToJSON(text)
	if !read {
		return false
	}
	want, err := yaml.YAMLToJSONStrict(text)
	if err != nil || !json.Valid(got) || !reflect.DeepEqual(exactly(got), exactly(want)) {
		t.Fatalf("from %q\ngot  %s\nwant %s, %v", text, got, want, err)
	}
	fields := exactly(got).(map[string]any)
	delete(fields, "spec")
	if delete(fields, "status"); !reflect.DeepEqual(exactly(outline), fields) {
		t.Fatalf("from %q, the outline is %s", text, outline)
	}
	return true
}

// exactly keeps the digits of numbers.
func exactly(data []byte) (value any) {
	values := json.NewDecoder(bytes.NewReader(data))
	values.UseNumber()
	must(0, values.Decode(&value))
	return value
}

// trickyValues look like text and are not, or the other way round.
var trickyValues = strings.Split(`a|a b|0|1|-1|-0|010|08|0x1F|0o7|0b1|0b-1|1_000|1e3|1.5|.5|.|-.inf|.NaN|+1|10m|1Gi|`+
	`12345678901234567890123|10.0.0.1|1:20|2024-03-01|2024-03-01T12:00:00Z|8b6bcbfe-82c2-57c5-a83e-40f7c36cd344|`+
	`y|No|ON|oFF|true|True|null|Null|~||<<|=|-|--x|- a|- a: b|---|--- a|...|... a|? a|a:|a: b|a:b|a #b|a#b|#a|a |`+
	`""|''|"a"|'a'|"a\nb"|'a\n'|'it''s'|"a" b|"a: b"|'a"b'|a"b\c|"a|{}|[]|{a: b}|[a,|b]|&x a|&x|*x|!!str 1|!!map|`+
	`>|>-|%a|@a|é|a`+"\t|\ta|a\x00|a\u2028b|a\rb|\xff|"+`k:{"name":"a"}|f:spec|$(A)|/a`, "|")

func TestEachValueIsReadAsTheLibraryReadsIt(t *testing.T) {
	for _, value := range append(trickyValues, "|", "|-", "|+", "|2") {
		for _, form := range []string{
			"a: V\n", "V: a\n", "a:\n- V\n- b\n", "a:\n  - b: V\n    c: d\n", "a: b\n  V\n", "a: V\n   b\n\nc: d\n",
			"a:\n-   V\n    b: c\n", "a: |+\n  V\n\n \nb: c\r\n", "V: a\nb: c\nV: d\n", "a:\n  V\n", "a: V\n- b\n",
		} {
			agreesWithLibrary(t, []byte(strings.ReplaceAll(form, "V", value)))
		}
	}
}

func TestAllThatOcPrintsIsReadQuicklyAndDamageNeverWrongly(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for seed := range 200 {
		text := must(yaml.Marshal(map[string]any{"spec": tree(4).Example(seed), "values": trickyValues[seed%50:][:9]}))
		if !agreesWithLibrary(t, text) {
			t.Fatalf("left to the library:\n%s", text)
		}
		for range 20 {
			at := random.IntN(len(text))
			put := []string{"", " ", "  ", "\n", "- ", ": ", "#", "'", "\t"}[random.IntN(9)]
			agreesWithLibrary(t, bytes.Join([][]byte{text[:at], text[min(at+random.IntN(3), len(text)):]}, []byte(put)))
		}
	}
}

func TestARealMustGatherIsReadAsTheLibraryReadsIt(t *testing.T) {
	root := os.Getenv("REPRO_CONTRACT_DATA")
	if root == "" {
		t.Skip("needs upstream's data: set REPRO_CONTRACT_DATA")
	}
	all, read := 0, 0
	must(0, filepath.WalkDir(filepath.Join(root, "must-gather"), func(name string, _ fs.DirEntry, err error) error {
		if err == nil && filepath.Ext(name) == ".yaml" {
			for _, text := range yamlDocuments(must(os.ReadFile(name))) {
				if all += len(text); agreesWithLibrary(t, text) {
					read += len(text)
				}
			}
		}
		return err
	}))
	if read <= all*9/10 {
		t.Errorf("only %d of %d bytes were read without the library", read, all)
	}
}

// FuzzPrinted holds the quick reader of YAML against the library.
func FuzzPrinted(f *testing.F) {
	f.Add([]byte(podList[len("---\n"):]))
	for _, value := range trickyValues {
		f.Add([]byte("a:\n- b: " + value + "\n  c: d\n"))
	}
	f.Fuzz(func(t *testing.T, text []byte) { agreesWithLibrary(t, text) })
}
