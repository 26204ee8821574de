package redact

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"maps"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/ocp-repro/ocp-repro/internal/textfile"
)

// shortest keeps a password such as "admin" from blanking that word wherever it stands.
const shortest = 10

// known is one set for the process, so that no writer can be handed a set that lacks something.
var known = values{forms: map[string]bool{}}

type values struct {
	mu       sync.Mutex
	forms    map[string]bool
	replacer *strings.Replacer // nil until it is needed after a change
}

// Learn finds the credentials in a file's or a Secret's content. From then on they are masked wherever they appear.
func Learn(name string, content []byte) {
	if holdsSecret(name) {
		known.add(string(content))
	}
	replaceShapes(string(content), func(credential string) string {
		learnValue(credential)
		return Mask
	})
	for documents := yaml.NewDecoder(bytes.NewReader(content)); ; {
		var document yaml.Node
		if documents.Decode(&document) != nil {
			return
		}
		learnFields(&document)
	}
}

// learnFields gets a value as the program that reads the file will, however it is quoted or laid out.
func learnFields(node *yaml.Node) {
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 1 && holdsSecret(node.Content[i-1].Value) {
			learnValue(cmp.Or(child.Alias, child).Value)
		}
		learnFields(child)
	}
}

// learnValue looks inside too: a pull secret holds USER:PASSWORD in base64, a kubeconfig a whole key, and a URL USER:PASSWORD.
func learnValue(credential string) {
	known.add(credential)
	if decoded, err := base64.StdEncoding.DecodeString(credential); err == nil && utf8.Valid(decoded) {
		credential = string(decoded)
		known.add(credential)
	}
	_, password, _ := strings.Cut(credential, ":")
	known.add(password)
}

// LearnFiles learns from the files that can be read, and from the environment.
func LearnFiles(paths ...string) {
	for _, path := range append(paths, os.Getenv("AWS_SHARED_CREDENTIALS_FILE"), os.Getenv("REGISTRY_AUTH_FILE")) {
		if content, err := textfile.Read(path); err == nil {
			Learn("", content)
		}
	}
	for _, variable := range os.Environ() {
		Learn("", []byte(variable))
	}
}

func (v *values) add(credential string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	// A key's lines are quoted one by one as often as together.
	for line := range strings.Lines(strings.ReplaceAll(credential, `\n`, "\n")) {
		if line = strings.TrimSpace(line); len(line) < shortest || strings.HasPrefix(line, "-----") || strings.Contains(line, Mask) {
			continue
		}
		for _, form := range append(base64Forms(line), line, url.QueryEscape(line)) {
			if !v.forms[form] {
				v.forms[form], v.replacer = true, nil
			}
		}
	}
}

// base64Forms gives what text becomes inside a longer encoded text, at each of the three places that it can start.
func base64Forms(text string) (forms []string) {
	for shift, dependsOnPrefix := range []int{0, 2, 3} {
		encoded := base64.RawStdEncoding.EncodeToString(append(make([]byte, shift), text...))
		forms = append(forms, encoded[dependsOnPrefix:(shift+len(text))*8/6])
	}
	return forms
}

func (v *values) mask(text string) string {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.replacer == nil {
		var pairs []string
		for _, form := range slices.SortedFunc(maps.Keys(v.forms), func(a, b string) int { return cmp.Compare(len(b), len(a)) }) {
			pairs = append(pairs, form, Mask)
		}
		v.replacer = strings.NewReplacer(pairs...)
	}
	return v.replacer.Replace(text)
}
