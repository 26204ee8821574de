package bare

import (
	"context"
	"io/fs"

	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// Describe registers a bug whose one case is called report. The files are its bug.yaml and its fixtures. A bug with
// other cases calls spec.Describe, with With.
func Describe(files fs.FS, report func(context.Context, *spec.Run, *Hub) verdict.Finding, options ...Option) bool {
	var record []byte
	if files != nil {
		record, _ = fs.ReadFile(files, "bug.yaml") // The catalogue refuses a bug without one, and names its folder.
	}
	return spec.Describe(record, With(files, options...), spec.Cases[*Hub]{"report": report})
}
