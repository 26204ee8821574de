package schedule

import (
	"fmt"
	"strings"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/internal/bug"
	"github.com/ocp-repro/ocp-repro/framework/internal/catalogue"
	"github.com/ocp-repro/ocp-repro/framework/internal/facts"
	"github.com/ocp-repro/ocp-repro/framework/release"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// GivenMCE is the version that the user named, or zero.
func (b Batch) GivenMCE() release.Version {
	mce, _ := release.ParseVersion(b.Config.MCE) // Releases has checked it.
	return mce
}

// Versions are those of the component at fault. A real build has none unless somebody gave it one.
func (b Batch) Versions(job Job, isReal bool, mce release.Version) []release.Version {
	cfg, record := b.Config, catalogue.Find(job.Bug).Record
	version, given := job.Release.Version, cfg.Release != nil
	switch {
	case record.ShipsWith == bug.MCE:
		version, given = mce, cfg.MCE != ""
	case cfg.ReleaseImage != "": // A payload's version does not speak for a build that replaces its own.
		given = cfg.Component[record.Component] == "" && b.Label.Build == ""
	}
	if isReal && !given || version.IsZero() {
		return nil
	}
	return []release.Version{version}
}

// Placement says what the record expects of a case on a build with those versions.
func (b Batch) Placement(job Job, caseName string, versions []release.Version) verdict.Placement {
	if placement, placed := job.Placed[caseName]; placed {
		return placement
	}
	record, build := catalogue.Find(job.Bug).Record, bug.Build{Versions: versions}
	if c := component.Find(record.Component); c != nil && versions != nil {
		branch, _ := c.BranchShipping(versions[0])
		build.Branch = branch.Name
	}
	return record.Place(caseName, build)
}

// Column files a result under the stream of the build that ran, or else under the build itself. It is empty where the
// release says that.
func (b Batch) Column(job Job, result verdict.Result, versions []release.Version) string {
	var name string
	switch faulty := result.Faulty(); {
	case b.Label.Column != "":
		return b.Label.Column
	case result.Rehearsal || faulty.Name == "" && versions == nil:
		return ""
	case versions == nil:
		name = fmt.Sprintf("%s %.8s", faulty.Name, strings.TrimPrefix(faulty.Digest, "sha256:"))
	case catalogue.Find(job.Bug).ShipsWith == bug.Payload:
		return ""
	default:
		stream, known := facts.StreamOfMCE(versions[0])
		if name = "MCE " + versions[0].Stream().String(); known && b.Config.Release == nil && result.Lab {
			return stream.String()
		} else if known && stream == job.Release.Version.Stream() {
			return ""
		}
	}
	if b.Config.Release != nil || !result.Lab {
		name += " on " + job.Release.Version.Stream().String()
	}
	return name
}
