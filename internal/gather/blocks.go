package gather

import (
	"bytes"
	"iter"
)

// The YAML library reads a few megabytes a second, and a large cluster's pods come to hundreds. So this file cuts
// block-style YAML up by its indentation alone, and the library sees one object at a time, without its bulk.

// fields is a tree of keys. A key with nothing under it is dropped.
type fields map[string]fields

var (
	containerBulk = fields{"args": nil, "command": nil, "env": nil, "envFrom": nil, "lifecycle": nil, "livenessProbe": nil,
		"readinessProbe": nil, "startupProbe": nil, "securityContext": nil, "volumeMounts": nil}
	podBulk    = fields{"containers": containerBulk, "initContainers": containerBulk, "securityContext": nil, "volumes": nil}
	statusBulk = fields{"containerID": nil, "imageID": nil, "user": nil, "volumeMounts": nil}

	// bulk is what no judge reads. A judge that comes to need a field takes it off this list.
	bulk = fields{
		"metadata": {"managedFields": nil, "annotations": {"kubectl.kubernetes.io/last-applied-configuration": nil,
			"k8s.ovn.org/pod-networks": nil, "k8s.v1.cni.cncf.io/network-status": nil, "k8s.v1.cni.cncf.io/networks-status": nil}},
		"spec":   {"containers": containerBulk, "initContainers": containerBulk, "securityContext": nil, "volumes": nil, "template": {"spec": podBulk}},
		"status": {"images": nil, "containerStatuses": statusBulk, "initContainerStatuses": statusBulk},
	}
)

// yamlDocuments yields each document with its offset. One ends at ---, or where its first key comes again,
// as it does in a file that several commands were appended to.
func yamlDocuments(text []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		var firstKey []byte
		start, end, blank := 0, 0, true
		for line := range bytes.Lines(text) {
			marker := (bytes.HasPrefix(line, []byte("---")) || bytes.HasPrefix(line, []byte("..."))) && isBlank(line[3:])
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

// outdent makes a list's item the same text as the object's own file has. It works in place.
func outdent(item []byte) []byte {
	text := item[:0]
	for line := range bytes.Lines(item[len("- "):]) {
		if len(text) > 0 {
			line = bytes.TrimPrefix(line, []byte("  "))
		}
		text = append(text, line...)
	}
	return text
}

// trim returns a copy of an object without its bulk.
func trim(text []byte) []byte {
	type level struct {
		column int
		drop   fields
	}
	kept := make([]byte, 0, min(len(text), 4096))
	open, dropping := []level{{-1, bulk}}, -1
	for line := range bytes.Lines(text) {
		indent := 0
		for indent < len(line) && line[indent] == ' ' {
			indent++
		}
		column := indent
		if bytes.HasPrefix(line[indent:], []byte("- ")) {
			column += len("- ")
		}
		// A key's value is the lines that are indented further, or that start with a dash right under it.
		if dropping >= 0 && (column > dropping && indent >= dropping || isBlank(line)) {
			continue
		}
		if dropping = -1; !isBlank(line) {
			for open[len(open)-1].column >= column {
				open = open[:len(open)-1]
			}
			key, value, _ := bytes.Cut(line[column:], []byte(":"))
			under, listed := open[len(open)-1].drop[string(key)]
			if listed && under == nil {
				// The dash stays for the item's other keys.
				if dropping = column; column > indent {
					kept = append(append(kept, line[:column]...), '\n')
				}
				continue
			}
			// What follows a value on the key's own line is text, however much it looks like keys.
			if !isBlank(value) {
				under = nil
			}
			open = append(open, level{column, under})
		}
		kept = append(kept, line...)
	}
	return kept
}
