package acceptance_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ocp-repro/ocp-repro/framework/cli"
	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/internal/catalogue"
	"github.com/ocp-repro/ocp-repro/framework/internal/report"
)

const checkout = "../../.."

func TestTheReferenceIsCurrent(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(checkout, "docs/reference.md"))
	must(t, err)
	if string(page) != cli.Reference() {
		t.Error("docs/reference.md is stale: run make generate")
	}
	for _, cmd := range cli.Root().Commands() {
		if !cmd.Hidden && !cmd.HasSubCommands() && cmd.Example == "" {
			t.Errorf("repro %s has no example, so help shows none and the reference leaves it out", cmd.Name())
		}
	}
}

// documented is a command as a page gives it.
type documented struct {
	program string
	args    []string
	// whole marks one in a block, to be typed as it is. One in a sentence may be only a name and some flags.
	whole bool
}

var (
	codeOfPage  = regexp.MustCompile("(?ms)^ *```(\\w*)\n(.*?)^ *```|`([^`]+)`|^    ([^\n]+)")
	shellBreak  = regexp.MustCompile(`\s\|\s|&&|;|[<$]\(|\)$`)
	shellWord   = regexp.MustCompile(`(?:[^\s'"]|'[^']*'|"[^"]*")+`)
	commandLine = regexp.MustCompile(
		`^\s*(?:\$ )?(?:[A-Z_]+=\S* +)*(?:(?:go run \./cmd/|bin/|\./)?(repro)|(make))( .*|)$`)
	shellTail = regexp.MustCompile(`\s(?:#|\d?>|<|&$).*`)
)

func commandsIn(page string) (commands []documented) {
	for _, code := range codeOfPage.FindAllStringSubmatch(strings.ReplaceAll(page, "\\\n", ""), -1) {
		language, block, inline := code[1], code[2]+code[4], strings.Join(strings.Fields(code[3]), " ")
		for line := range strings.SplitSeq(block+inline, "\n") {
			// Output and other languages may start a line with the word too.
			if !slices.Contains([]string{"", "sh", "bash", "shell"}, language) && !strings.HasPrefix(line, "$ ") {
				continue
			}
			for _, simple := range shellBreak.Split(line, -1) {
				if match := commandLine.FindStringSubmatch(shellTail.ReplaceAllString(simple, "")); match != nil {
					c := documented{program: match[1] + match[2], whole: inline == ""}
					for _, word := range shellWord.FindAllString(match[3], -1) {
						c.args = append(c.args, strings.NewReplacer(`'`, "", `"`, "").Replace(word))
					}
					commands = append(commands, c)
				}
			}
		}
	}
	return commands
}

// check also takes the bugs that the page makes with repro new.
func (c documented) check(makefile, page string) error {
	if c.program == "make" {
		for _, arg := range c.args {
			variable, _, assigns := strings.Cut(arg, "=")
			if assigns && !strings.Contains(makefile, "$("+variable+")") && !strings.HasPrefix(variable, "REPRO_") ||
				!assigns && arg[0] != '-' && !strings.Contains(makefile, "\n## "+arg+":") {
				return fmt.Errorf("the Makefile has no %s", variable)
			}
		}
		return nil
	}
	root := cli.Root()
	root.InitDefaultHelpCmd()
	cmd, rest, err := root.Find(c.args)
	if err != nil {
		return err
	}
	cmd.InitDefaultHelpFlag()
	for _, arg := range rest {
		if name, _, _ := strings.Cut(arg, "="); strings.HasPrefix(name, "--") && cmd.Flags().Lookup(name[2:]) == nil {
			return fmt.Errorf("%s has no flag %s", cmd.CommandPath(), name)
		}
	}
	if !c.whole && !cmd.HasSubCommands() || slices.Contains(rest, "--help") {
		return nil
	}
	if err := cmd.ParseFlags(rest); err != nil {
		return err
	}
	i := slices.Index(rest, "--focus")
	if i >= 0 && rest[i+1] != strings.ToUpper(rest[i+1]) &&
		!strings.Contains(page, "repro new "+rest[i+1]) && !namesACase(rest[i+1]) {
		return fmt.Errorf("--focus %s matches no case", rest[i+1])
	}
	return cmd.ValidateArgs(cmd.Flags().Args())
}

func namesACase(focus string) bool {
	_, err := catalogue.Focused(config.Run{Focus: focus}, nil)
	return err == nil
}

// cheap reports a command that needs no lab and none of the reader's own files.
func (c documented) cheap() bool {
	if c.program != "repro" || !c.whole || len(c.args) == 0 {
		return false
	}
	ownInput := slices.ContainsFunc(c.args, func(arg string) bool {
		return strings.ContainsAny(arg, "/$") || strings.HasSuffix(arg, ".yaml") || arg == "live"
	})
	return slices.Contains([]string{"list", "version", "completion", "help"}, c.args[0]) ||
		slices.Contains(c.args, "--help") ||
		c.args[0] == "run" && slices.Contains(c.args, "--dry-run") && !ownInput
}

func readMakefile(t *testing.T) string {
	makefile, err := os.ReadFile(filepath.Join(checkout, "Makefile"))
	must(t, err)
	return string(makefile)
}

func TestDocumentedCommands(t *testing.T) {
	t.Parallel()
	makefile, ran, checked := readMakefile(t), map[string]bool{}, 0
	for _, pattern := range []string{"README.md", "docs/*.md", "reproducers/*/*/README.md", "ci/*.md"} {
		paths, err := filepath.Glob(filepath.Join(checkout, pattern))
		must(t, err)
		for _, path := range paths {
			page, err := os.ReadFile(path)
			must(t, err)
			for _, c := range commandsIn(string(page)) {
				line := strings.Join(c.args, " ")
				if checked++; c.check(makefile, string(page)) != nil {
					t.Errorf("%s: %s %s: %v", path, c.program, line, c.check(makefile, string(page)))
				} else if c.cheap() && !ran[line] && !strings.Contains(string(page), "repro new "+c.focus()) {
					ran[line] = true
					repro(t, c.args...).exits(t, report.ExitOK)
				}
			}
		}
	}
	t.Logf("checked %d commands and ran %d", checked, len(ran))
	if len(ran) == 0 {
		t.Error("found no command to run")
	}
}

// focus is a text that no page has when the command has no --focus.
func (c documented) focus() string {
	if i := slices.Index(c.args, "--focus"); i >= 0 {
		return c.args[i+1]
	}
	return "\x00"
}

func TestWrongCommandsInDocsAreCaught(t *testing.T) {
	for _, page := range []string{
		"Use `repro diagnos`.", "Use `repro\nrun --focs`.", "Use `repro lab down`.", "Type `make nothing`.",
		"`make dist PLATFORM=x`",
		"```sh\noc get pods | bin/repro diagnose - -o yaml\n```", "```console\n" +
			"$ A=b repro run \\\n  --focus nothing  # why\n```", "Run:\n\n    repro new\n",
	} {
		if commands := commandsIn(page); len(commands) != 1 || commands[0].check(readMakefile(t), page) == nil {
			t.Errorf("%q gave %v, and no error", page, commands)
		}
	}
}
