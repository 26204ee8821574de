package gather

import (
	"bytes"
	"iter"
)

// The YAML library takes some forty times a document's size in memory, and a large cluster's pods come to hundreds
// of megabytes. So this file cuts a list into its items, and the library sees one object at a time.

// yamlDocuments yields each document with its offset. One ends at ---, or where its first key comes again,
// as it does in a file that several commands were appended to.
func yamlDocuments(text []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		var firstKey []byte
		start, end, blank := 0, 0, true
		for line := range bytes.Lines(text) {
			marker := (bytes.HasPrefix(line, []byte("---")) || bytes.HasPrefix(line, []byte("..."))) &&
				isBlank(line[3:])
			if marker || firstKey != nil && bytes.HasPrefix(line, firstKey) {
				if !blank && !yield(start, text[start:end]) {
					return
				}
				if start, blank, firstKey = end, true, nil; marker {
					start += len(line)
				}
			}
			if end += len(line); blank && !marker && !isBlank(line) && line[0] != '%' {
				if blank = false; line[0] >= 'A' && line[0] <= 'z' && bytes.Contains(line, []byte(":")) {
					firstKey = line[:bytes.IndexByte(line, ':')+1]
				}
			}
		}
		if !blank {
			yield(start, text[start:])
		}
	}
}

func isBlank(line []byte) bool {
	line = bytes.TrimSpace(line)
	return len(line) == 0 || line[0] == '#'
}

// splitItems takes the items out of a list. Each still starts with its dash.
func splitItems(text []byte) (rest []byte, items [][]byte) {
	inItems, start, end := false, 0, 0
	for line := range bytes.Lines(text) {
		at := end
		end += len(line)
		switch {
		case inItems && bytes.HasPrefix(line, []byte("- ")):
			start, items = at, append(items, line)
		case inItems && items != nil && (line[0] == ' ' || isBlank(line)):
			items[len(items)-1] = text[start:end]
		default:
			inItems = items == nil && string(bytes.TrimRight(line, " \r\n")) == "items:"
			rest = append(rest, line...)
		}
	}
	return rest, items
}

// outdent makes a list's item the same text as the object's own file has.
func outdent(item []byte) []byte {
	text := make([]byte, 0, len(item))
	for line := range bytes.Lines(item[len("- "):]) {
		if len(text) > 0 {
			line = bytes.TrimPrefix(line, []byte("  "))
		}
		text = append(text, line...)
	}
	return text
}
