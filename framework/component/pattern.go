package component

import (
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
)

var alternatives = regexp.MustCompile(`\{[^{}]*,[^{}]*\}`)

// expand writes out a pattern's alternatives, as a shell does.
func expand(pattern string) (all []string) {
	at := alternatives.FindStringIndex(pattern)
	if at == nil {
		return []string{pattern}
	}
	for choice := range strings.SplitSeq(pattern[at[0]+1:at[1]-1], ",") {
		all = append(all, expand(pattern[:at[0]]+choice+pattern[at[1]:])...)
	}
	return all
}

// glob names what a folder has of any of a pattern's alternatives, each file once.
func glob(dir, pattern string) (names []string) {
	for _, plain := range expand(pattern) {
		found, _ := fs.Glob(os.DirFS(dir), plain)
		for _, name := range found {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}
