package match

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/onsi/gomega/matchers"
	"github.com/onsi/gomega/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// reading is what a matcher looked at, what it found there, and what it asks of that, as in "spec.size", "3", "be 4".
type reading struct{ what, found, wanted string }

// reader is a matcher of this package.
type reader interface {
	read(actual any) reading
}

// Sentence says what a matcher finds in a value and what it wants there, whether or not it matches.
func Sentence(matcher types.GomegaMatcher, actual any) string {
	var found, wanted []string
	all, joint := readings(matcher, actual)
	for _, r := range all {
		if text := r.what + " is " + r.found; !slices.Contains(found, text) {
			found = append(found, text)
		}
	}
	for _, r := range all {
		if len(found) > 1 {
			r.wanted = r.what + " should " + r.wanted
		}
		wanted = append(wanted, r.wanted)
	}
	middle := ", and should "
	if matches, _ := matcher.Match(actual); len(found) > 1 && matches {
		middle = ", as wanted: "
	} else if len(found) > 1 {
		middle = "; "
	} else if matches && strings.HasPrefix(wanted[0], "not ") {
		middle = ", which is right, since it should "
	} else if matches {
		middle = ", as it should "
	}
	return strings.Join(found, " and ") + middle + strings.Join(wanted, joint)
}

// readings has one for each plain matcher within one, and the word that joins them.
func readings(matcher types.GomegaMatcher, actual any) (all []reading, joint string) {
	within := func(each []types.GomegaMatcher) []reading {
		for _, matcher := range each {
			own, _ := readings(matcher, actual)
			all = append(all, own...)
		}
		return all
	}
	switch m := matcher.(type) {
	case reader:
		return []reading{m.read(actual)}, " and "
	case *matchers.AndMatcher:
		return within(m.Matchers), " and "
	case *matchers.OrMatcher:
		for _, one := range m.Matchers {
			if matches, _ := one.Match(actual); matches { // The others do not matter then.
				return readings(one, actual)
			}
		}
		return within(m.Matchers), " or "
	case *matchers.NotMatcher:
		all, joint = readings(m.Matcher, actual)
		for i := range all {
			all[i].wanted = strings.TrimPrefix("not "+all[i].wanted, "not not ")
		}
		return all, map[string]string{" and ": " or ", " or ": " and "}[joint]
	case *matchers.BeNilMatcher:
		if _, isObject := actual.(client.Object); isObject {
			return []reading{{"it", "there", "be absent"}}, " and "
		} else if actual == nil {
			return []reading{{"it", "absent", "be absent"}}, " and "
		}
	case *matchers.HaveFieldMatcher:
		r := readMessage(matcher, actual)
		r.what = m.Field
		return []reading{r}, " and "
	}
	return []reading{readMessage(matcher, actual)}, " and "
}

var (
	// Nearly all of Gomega's matchers fail in this form. Some go on to list what is missing.
	gomegaMessage = regexp.MustCompile(`(?s)Expected\n(.*?)\n(not )?to (.*?)(\nthe |$)`)
	// goType is how Gomega introduces a value, as in <[]string | len:1, cap:1>:
	goType = regexp.MustCompile(`<[^<>\n]+>: `)
	// goMatcher is how it prints a matcher within another.
	goMatcher = regexp.MustCompile(`<\*matchers\.(\w+?)Matcher[^>]*>\s*`)
	// longList is what remains of a list that it prints with a line for each element.
	longList = strings.NewReplacer(`[ "`, `["`, `", ]`, `"]`)
)

func readMessage(matcher types.GomegaMatcher, actual any) (r reading) {
	r = reading{"it", text(actual), "match"}
	defer func() { _ = recover() }() // A matcher that matches need not be able to say how it would fail.
	_, _ = matcher.Match(actual)
	message := goType.ReplaceAllString(matcher.FailureMessage(actual), "")
	message = goMatcher.ReplaceAllString(message, "$1 ")
	oneLine := func(text string) string { return longList.Replace(strings.Join(strings.Fields(text), " ")) }
	if parts := gomegaMessage.FindStringSubmatch(message); parts != nil {
		r.found, r.wanted = oneLine(parts[1]), oneLine(parts[2]+parts[3])
	}
	if r.found = cmp.Or(r.found, "empty"); r.found == "nil" {
		r.found = "empty"
	}
	return r
}

func text(value any) string {
	if value == nil {
		return "not set"
	}
	return cmp.Or(fmt.Sprint(value), "empty")
}
