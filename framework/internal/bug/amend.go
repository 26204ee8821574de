package bug

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/ocp-repro/ocp-repro/framework/release"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// Measurement is an entry for one of a case's lists.
type Measurement struct {
	Case string
	// Shows names the list.
	Shows verdict.Expectation
	Entry
}

// lists are in the order in which a case gets them.
var lists = []verdict.Expectation{verdict.Affected, verdict.Fixed, verdict.Unaffected}

// Amend returns the text of a record in which each measurement replaces the entry of its version. All else keeps its
// place and its comments.
func Amend(text []byte, measured []Measurement) ([]byte, error) {
	var document yaml.Node
	// The parser takes a comment that ends in CRLF to have a blank line after it.
	if err := yaml.Unmarshal(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), &document); err != nil {
		return nil, err
	}
	if hasAlias(&document) {
		return nil, errors.New("it has a YAML alias, through which one entry would change others: write that out")
	}
	cases := valueOf(document.Content[0], "cases")
	for _, m := range measured {
		i := slices.IndexFunc(cases.Content, func(c *yaml.Node) bool { return valueOf(c, "name").Value == m.Case })
		if i < 0 {
			return nil, fmt.Errorf("it has no case %s", m.Case)
		}
		cases.Style, cases.Content[i].Style = 0, 0
		m.putIn(cases.Content[i])
	}
	var amended bytes.Buffer
	encoder := yaml.NewEncoder(&amended)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(&document), encoder.Close()); err != nil {
		return nil, err
	}
	_, err := Parse(amended.Bytes())
	return amended.Bytes(), err
}

func hasAlias(node *yaml.Node) bool {
	return node.Kind == yaml.AliasNode || slices.ContainsFunc(node.Content, hasAlias)
}

func (m Measurement) putIn(c *yaml.Node) {
	entry := &yaml.Node{Kind: yaml.MappingNode, Style: yaml.FlowStyle}
	set(entry, "version", m.Version.String()).Style = yaml.DoubleQuotedStyle
	var stays bool
	for _, name := range lists {
		list := valueOf(c, string(name))
		i := slices.IndexFunc(
			list.Content,
			func(e *yaml.Node) bool { return versionOf(e).String() == m.Version.String() },
		)
		if i < 0 {
			continue
		}
		if entry, stays = list.Content[i], name == m.Shows; !stays {
			remove(entry, "since")
			if list.Content = slices.Delete(list.Content, i, i+1); len(list.Content) == 0 {
				remove(c, string(name))
			}
		}
	}
	if m.Commit == "" {
		remove(entry, "commit")
	} else {
		set(entry, "commit", m.Commit)
	}
	if set(entry, "source", m.Source); stays {
		return
	}
	list := listOf(c, m.Shows)
	at := slices.IndexFunc(list.Content, func(e *yaml.Node) bool { return versionOf(e).Order(m.Version) > 0 })
	if at < 0 {
		at = len(list.Content)
	}
	list.Content = slices.Insert(list.Content, at, entry)
}

// listOf returns one of a case's lists as a block, and adds it before those that usually follow it.
func listOf(c *yaml.Node, name verdict.Expectation) *yaml.Node {
	if keyAt(c, string(name)) < 0 {
		at := len(c.Content)
		for _, later := range lists[slices.Index(lists, name):] {
			if i := keyAt(c, string(later)); i >= 0 {
				at = min(at, i)
			}
		}
		c.Content = slices.Insert(c.Content, at, plain(string(name)), &yaml.Node{})
	}
	key, list := c.Content[keyAt(c, string(name))], valueOf(c, string(name))
	if list.Kind, list.Style, list.Tag, list.Value = yaml.SequenceNode, 0, "", ""; list.LineComment != "" {
		key.LineComment, list.LineComment = list.LineComment, ""
	}
	return list
}

func versionOf(entry *yaml.Node) release.Version {
	version, _ := release.ParseVersion(valueOf(entry, "version").Value) // Parse has checked it.
	return version
}

func plain(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
}

func keyAt(mapping *yaml.Node, key string) int {
	for i := 0; i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return i
		}
	}
	return -1
}

// valueOf is an empty node for a key that the mapping lacks.
func valueOf(mapping *yaml.Node, key string) *yaml.Node {
	if i := keyAt(mapping, key); i >= 0 {
		return mapping.Content[i+1]
	}
	return &yaml.Node{}
}

// set adds a new key before source, which is the longest.
func set(mapping *yaml.Node, key, text string) *yaml.Node {
	if keyAt(mapping, key) < 0 {
		at := keyAt(mapping, "source")
		if at < 0 {
			at = len(mapping.Content)
		}
		mapping.Content = slices.Insert(mapping.Content, at, plain(key), plain(""))
	}
	value := valueOf(mapping, key)
	value.Value, value.Tag, value.Style = text, "!!str", 0
	return value
}

// remove keeps a key that has a comment, with no value.
func remove(mapping *yaml.Node, key string) {
	i := keyAt(mapping, key)
	if i < 0 {
		return
	}
	name, value := mapping.Content[i], mapping.Content[i+1]
	if name.HeadComment+name.LineComment+name.FootComment+value.LineComment == "" {
		mapping.Content = slices.Delete(mapping.Content, i, i+2)
	} else {
		*value = yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null", LineComment: value.LineComment}
	}
}
