package redact

import (
	"regexp"
	"slices"
	"strings"
)

// shellValue is one word of a shell, with its quotes.
const shellValue = `((?:'[^']*'|"(?:[^"\\]|\\.)*"|\\.|[^\s'"\\;&|])+)`

// commandShapes go further than those of any text, in which a name such as "secret" seldom has a credential.
var commandShapes = []*regexp.Regexp{
	regexp.MustCompile(`(?i)(?:` + secretName + `|secret|pass|[_-](?:key|pat|pwd?)|credentials?)=` + shellValue),
	regexp.MustCompile(`(?:\s-[uU]|--(?:proxy-)?user|--creds)[ =]['"]?[^\s:'"]+:([^\s'"]+)`),
	regexp.MustCompile(`(?i)(?:://|proxy=['"]?)[^\s/:@'"]+:([^\s/]\S*)@`),
}

// reference takes a credential from elsewhere, and is worth keeping for whoever repeats the command.
var reference = regexp.MustCompile(`^"?\$(\w+|\{\w+\}|\(.*)"?$`)

// Command masks the credentials in a shell command. Call it before quoting, which hides their shapes.
func Command(command string) string {
	return replaceInCommand(command, func(string) string { return Mask })
}

// LearnCommand has a shell command's credentials masked wherever they appear.
func LearnCommand(command string) {
	replaceInCommand(command, func(credential string) string {
		if credential = strings.Trim(credential, `'"`); len(credential) >= shortestVariable {
			known.add(credential)
		}
		return Mask
	})
}

func replaceInCommand(command string, replace func(credential string) string) string {
	unlessReference := func(found string) string {
		if reference.MatchString(found) || isStatus(found) {
			return found
		}
		return replace(found)
	}
	for _, shape := range commandShapes {
		for _, at := range slices.Backward(shape.FindAllStringSubmatchIndex(command, -1)) {
			command = command[:at[2]] + unlessReference(command[at[2]:at[3]]) + command[at[3]:]
		}
	}
	return replaceShapes(command, unlessReference)
}
