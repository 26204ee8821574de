package launcher

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/process"
	"github.com/ocp-repro/ocp-repro/internal/shell"
)

// hold takes the place of a program that the user starts, and says how, until ctx ends.
func hold(ctx context.Context, program *process.Program) error {
	words := func(all []string) string {
		var quoted []string
		for _, word := range all {
			quoted = append(quoted, shell.Word(word))
		}
		return strings.Join(quoted, " ")
	}
	fmt.Fprintf(os.Stderr, `
Start %s now, in place of any that you have started before. The case waits for it.
  Working folder: %s
  Environment:    %s
  Arguments:      %s

`, program.Name, shell.Word(program.Dir), words(program.Env), words(program.Args))
	<-ctx.Done()
	return nil
}
