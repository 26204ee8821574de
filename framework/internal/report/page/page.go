// Package page gives runs as one HTML page.
package page

import (
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
)

//go:embed assets
var pageParts embed.FS

// page gives the matrix as one self-contained HTML page.
//
// Spyglass decodes the page's entities one extra time, so no escaping of markup would be safe in both places.
// The results travel as JSON instead, which has no <, > or &, and the script inserts them as text.
func (m *matrix) page() ([]byte, error) {
	data, err := json.Marshal(m)
	if err != nil {
		return nil, err
	}
	parts := func(names ...string) (text string) {
		for _, name := range names {
			content, _ := pageParts.ReadFile("assets/" + name)
			text += string(content)
		}
		return text
	}
	return []byte(strings.NewReplacer("/*style*/", parts("style.css"), "/*data*/", string(data), "/*script*/",
		parts("elements.js", "marks.js", "address.js", "bugs.js", "charts.js", "writes.js", "story.js", "result.js",
			"attention.js", "matrix.js", "overview.js", "navigation.js")).
		Replace(parts("page.html"))), nil
}

// CheckReplaceable returns an error if a page at path would destroy anything but an earlier page.
func CheckReplaceable(path string) error {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0 {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	head, err := io.ReadAll(io.LimitReader(file, 512))
	if err != nil {
		return err
	}
	if !bytes.HasPrefix(head, []byte("<!DOCTYPE html>")) || !bytes.Contains(head, []byte(pageTitle)) {
		return fmt.Errorf("%s is not a results page, and would be lost: name another file", path)
	}
	return nil
}

// pageTitle is in the head of every release's page.
const pageTitle = "<title>Hive and HyperShift bug reproducers</title>"
