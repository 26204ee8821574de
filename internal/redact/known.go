package redact

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"maps"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/ocp-repro/ocp-repro/internal/textfile"
)

// shortest is the length from which a value is masked wherever it stands. A shorter one is masked as a whole word,
// or a password such as "min" would blank part of "admin" and "terminating".
const shortest = 10

// shortestVariable spares the switches of the environment, such as USE_TOKEN=1.
const shortestVariable = 4

// known is one set for the process, so that no writer can be handed a set that lacks something.
var known = values{forms: map[string]bool{}, words: map[string]bool{}}

type values struct {
	mu           sync.Mutex
	forms, words map[string]bool
	replacer     *strings.Replacer // nil until it is needed after a change
}

// Learn finds the credentials in a file's or a Secret's content. From then on they are masked wherever they appear.
func Learn(name string, content []byte) {
	if holdsSecret(name) {
		known.add(string(content))
	}
	search, _ := searched.LoadOrStore(sha256.Sum256(content), &sync.Once{})
	search.(*sync.Once).Do(func() { learnContent(content) })
}

// searched has a sync.Once for each content's digest. A control plane has each of its keys in several Secrets.
var searched sync.Map

func learnContent(content []byte) {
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

// learnValue looks inside too: a pull secret holds USER:PASSWORD in base64, a kubeconfig a whole key, and a URL
// USER:PASSWORD.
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
		if _, value, _ := strings.Cut(variable, "="); len(value) >= shortestVariable {
			Learn("", []byte(variable))
		}
	}
}

func (v *values) add(credential string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if word := strings.TrimSpace(credential); len(word) < shortest {
		v.addWord(word)
		return
	}
	// A key's lines are quoted one by one as often as together.
	for line := range strings.Lines(strings.ReplaceAll(credential, `\n`, "\n")) {
		line = strings.TrimSpace(line)
		if len(line) < shortest || strings.HasPrefix(line, "-----") || strings.Contains(line, Mask) {
			continue
		}
		for _, form := range append(base64Forms(line), line, url.QueryEscape(line)) {
			if !v.forms[form] {
				v.forms[form], v.replacer = true, nil
			}
		}
	}
}

func (v *values) addWord(word string) {
	if !strings.ContainsFunc(word, inWord) || isStatus(word) || word == "null" || strings.Contains(word, Mask) {
		return
	}
	v.words[word], v.words[url.QueryEscape(word)] = true, true
	v.words[base64.StdEncoding.EncodeToString([]byte(word))] = true
	for _, form := range base64Forms(word) {
		// Anything shorter turns up in other base64 by chance.
		if len(form) >= 6 && !v.forms[form] {
			v.forms[form], v.replacer = true, nil
		}
	}
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func maskWord(text, word string) string {
	var masked strings.Builder
	done := 0
	for from := 0; ; {
		at := strings.Index(text[from:], word)
		if at < 0 {
			break
		}
		start, end := from+at, from+at+len(word)
		left, _ := utf8.DecodeLastRuneInString(text[:start])
		right, _ := utf8.DecodeRuneInString(text[end:])
		// In quoted text, the letter of an escape such as \n is no part of the word after it.
		if from = start + 1; (!inWord(left) || start > 1 && text[start-2] == '\\') && !inWord(right) {
			masked.WriteString(text[done:start] + Mask)
			from, done = end, end
		}
	}
	if done == 0 {
		return text
	}
	return masked.String() + text[done:]
}

// base64Forms gives what text becomes inside a longer encoded text, at each of the three places that it can start.
func base64Forms(text string) (forms []string) {
	for shift, dependsOnPrefix := range []int{0, 2, 3} {
		encoded := base64.RawStdEncoding.EncodeToString(append(make([]byte, shift), text...))
		forms = append(forms, encoded[dependsOnPrefix:(shift+len(text))*8/6])
	}
	return forms
}

func (v *values) maskLong(text string) string {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.replacer == nil {
		var pairs []string
		for _, form := range slices.SortedFunc(maps.Keys(v.forms), func(a, b string) int {
			return cmp.Compare(len(b), len(a))
		}) {
			pairs = append(pairs, form, Mask)
		}
		v.replacer = strings.NewReplacer(pairs...)
	}
	return v.replacer.Replace(text)
}

func (v *values) maskWords(text string) string {
	v.mu.Lock()
	defer v.mu.Unlock()
	for word := range v.words {
		text = maskWord(text, word)
	}
	return text
}
