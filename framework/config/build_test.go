package config

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestComponentsArePathsOrImages(t *testing.T) {
	t.Setenv("HOME", "/home/me")
	g := NewWithT(t)
	g.Expect(ParseComponents([]string{"a=bin/x, b = ~/my builds/1,2/k=v,", "c=quay.io/me/provider:2.15"}, "/settings")).
		To(Equal(map[string]string{
			"a": "/settings/bin/x", "b": "/home/me/my builds/1,2/k=v", "c": "quay.io/me/provider:2.15",
		}))
	for text, problem := range map[string]string{
		"a": "not of the form NAME=PATH", "a=": "not of the form", "a=x,a=y": "given twice",
	} {
		_, err := ParseComponents([]string{text}, "")
		g.Expect(err).To(MatchError(ContainSubstring(problem)))
	}
}
