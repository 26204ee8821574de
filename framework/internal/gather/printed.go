package gather

import (
	"bytes"
	"slices"

	"sigs.k8s.io/yaml"
)

// The YAML library reads a few megabytes a second. Nearly all of what oc prints is nested keys and dashes with a short
// value on the same line, so this file turns those into JSON itself. Any other value goes to the library alone, and
// any other structure, damage included, leaves the whole text to it.

const (
	// Past these, the text is not what oc prints, and could take long or nest without end.
	maxColumn, maxUnsortedKeys = 400, 2000
	// maxKey is under the length at which YAML needs a key to be marked.
	maxKey = 1000
)

// printed is a position in YAML text, and the JSON of what came before it.
type printed struct {
	// line is what is left of the current line, and starts at column. Past the last line, column is -1.
	line   []byte
	column int
	rest   []byte
	// keys are those of the mappings that are open.
	keys [][]byte
	json []byte
	// outline is the same without the spec and the status. It is enough to sort an object, and quick to decode.
	outline []byte
}

// printedToJSON gives what the library would, or reports that it cannot.
func printedToJSON(text []byte) (json, outline []byte, read bool) {
	if bytes.Contains(text, []byte("\r\n")) {
		text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	}
	if !bytes.HasSuffix(text, []byte("\n")) || slices.ContainsFunc(otherBreaks, func(mark string) bool {
		return bytes.Contains(text, []byte(mark))
	}) {
		return nil, nil, false
	}
	p := printed{rest: text, json: make([]byte, 0, len(text)), outline: []byte("{")}
	if p.nextLine(); p.column != 0 || !p.mapping() || p.column >= 0 {
		return nil, nil, false
	}
	return bytes.Clone(p.json), append(bytes.TrimSuffix(p.outline, []byte(",")), '}'), true
}

// otherBreaks also end a line in YAML or, as the byte-order mark does, take no column.
var otherBreaks = []string{"\r", "\u0085", "\u2028", "\u2029", "\ufeff"}

// nextLine passes over empty lines.
func (p *printed) nextLine() {
	for len(p.rest) > 0 {
		end := bytes.IndexByte(p.rest, '\n')
		p.line, p.column, p.rest = p.rest[:end], 0, p.rest[end+1:]
		if p.skip(0); len(p.line) > 0 {
			return
		}
	}
	p.line, p.column = nil, -1
}

// skip moves along the line by n bytes and any spaces after them.
func (p *printed) skip(n int) {
	for n < len(p.line) && p.line[n] == ' ' {
		n++
	}
	p.line, p.column = p.line[n:], p.column+n
}

func (p *printed) atItem() bool { return bytes.HasPrefix(p.line, []byte("- ")) }

// key returns the one that the line starts with, or nil.
func (p *printed) key() []byte {
	end := bytes.Index(p.line, []byte(": "))
	if end < 0 && bytes.HasSuffix(p.line, []byte(":")) {
		end = len(p.line) - 1
	}
	if end <= 0 || end > maxKey || !isPlainText(p.line[:end]) {
		return nil
	}
	return p.line[:end]
}

func (p *printed) mapping() bool {
	column, first := p.column, len(p.keys)
	var greatest []byte
	for separator := byte('{'); p.column == column; separator = ',' {
		key := p.key()
		if key == nil || column > maxColumn {
			return false
		}
		// Keys come nearly in order, so few need a search for an earlier one of their name.
		if earlier := p.keys[first:]; bytes.Compare(key, greatest) > 0 {
			greatest = key
		} else if len(earlier) > maxUnsortedKeys ||
			slices.ContainsFunc(earlier, func(other []byte) bool { return bytes.Equal(key, other) }) {
			return false
		}
		p.keys = append(p.keys, key)
		start := len(p.json) + 1
		p.json = append(appendString(append(p.json, separator), key), ':')
		if p.skip(len(key) + 1); !p.valueOfKey(column) {
			return false
		}
		if column == 0 && string(key) != "spec" && string(key) != "status" {
			p.outline = append(append(p.outline, p.json[start:]...), ',')
		}
	}
	p.keys, p.json = p.keys[:first], append(p.json, '}')
	return p.column < column
}

func (p *printed) valueOfKey(column int) bool {
	if len(p.line) > 0 {
		return p.scalar(column, "k: ")
	}
	switch p.nextLine(); {
	case p.column >= column && p.atItem():
		return p.sequence()
	case p.column > column:
		return p.mapping()
	}
	p.json = append(p.json, "null"...)
	return true
}

func (p *printed) sequence() bool {
	column := p.column
	for separator := byte('['); p.column == column && p.atItem(); separator = ',' {
		p.json = append(p.json, separator)
		var read bool
		if p.skip(1); p.key() != nil {
			read = p.mapping()
		} else {
			read = p.scalar(column, "- ")
		}
		if !read {
			return false
		}
	}
	p.json = append(p.json, ']')
	return p.column <= column
}

// scalar reads the rest of the line and the deeper lines below it. The column is that of its key or dash, and lead
// stands in for those.
func (p *printed) scalar(column int, lead string) bool {
	value, valueColumn, below := p.line, p.column, p.rest
	if p.nextLine(); p.column <= column {
		if out, simple := appendScalar(p.json, value); simple {
			p.json = out
			return true
		}
	}
	for p.column > column {
		p.nextLine()
	}
	if p.column >= 0 {
		below = below[:len(below)-len(p.rest)-p.column-len(p.line)-1]
	}
	// The value keeps its column, which counts if it starts a structure.
	text := append(bytes.Repeat([]byte(" "), column), lead...)
	text = append(text, bytes.Repeat([]byte(" "), max(valueColumn-len(text), 0))...)
	data, err := yaml.YAMLToJSONStrict(slices.Concat(text, value, []byte("\n"), below))
	if err != nil {
		return false
	}
	if bytes.HasPrefix(data, []byte("{")) {
		data = data[len(`{"k"`):]
	}
	p.json = append(p.json, data[1:len(data)-1]...)
	return true
}
