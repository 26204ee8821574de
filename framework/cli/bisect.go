package cli

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/internal/bisect"
	"github.com/ocp-repro/ocp-repro/framework/internal/checkout"
	"github.com/ocp-repro/ocp-repro/framework/report"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// bisectRuns is how often the two builds that decide run again, unless --repeat says otherwise.
const bisectRuns = 2

func bisectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "bisect BUG [BUILD…]",
		Short: "Find the commit or the build that brought a bug, or fixed it",
		Long: `Find the first build whose verdict differs from that of the oldest: a regression, or a fix.

Give the builds oldest first, as for repro verify, or give --repo, --build and --from to search commits. Both ends are
checked first. A build that fails or is inconclusive is skipped. The two that decide are run --repeat times more.
After an interruption, the same command goes on where it stopped.

Exit status: 0 found, 2 bad input, an end that does not build or ends that agree, 3 no single answer or something was
left behind.`,
		Example: `  repro bisect HIVE-2199 --repo ~/src/hive --build 'go build -o "$OUT" ./cmd/manager' --from HEAD~40
  repro bisect router-eviction quay.io/me/release:monday quay.io/me/release:tuesday quay.io/me/release:friday`,
		Args: cobra.MinimumNArgs(1),
	}
	from := cmd.Flags().String("from", "", "the oldest revision, `REV`")
	to := cmd.Flags().String("to", "", "the newest revision, `REV`, or . for the working tree (default: HEAD)")
	comparing(cmd, bisectRuns, func(ctx context.Context, c comparison, builds []string) (err error) {
		b := &bisection{comparison: c, progress: cmd.ErrOrStderr()}
		switch {
		case c.checkout != nil && *from != "" && len(builds) == 0:
			err = b.addCommits(ctx, *from, cmp.Or(*to, "HEAD"))
		case c.checkout == nil && *from+*to == "" && len(builds) > 1:
			err = b.addBuilds(ctx, builds)
		default:
			err = errors.New("give either two or more builds, oldest first, or --repo, --build and --from")
		}
		if err != nil {
			return err
		}
		return b.find(ctx, cmd.OutOrStdout())
	})
	return cmd
}

// bisection joins the search to the builds and their runs.
type bisection struct {
	comparison
	// builds are oldest first.
	builds   []*side
	progress io.Writer
	steps    int
}

func (b *bisection) addCommits(ctx context.Context, from, to string) error {
	older, err := b.checkout.Resolve(ctx, from)
	if err != nil {
		return fmt.Errorf("--from: %w", err)
	}
	newer, err := b.checkout.Resolve(ctx, to)
	if err != nil {
		return fmt.Errorf("--to: %w", err)
	}
	commits, err := b.checkout.History(ctx, older, newer)
	if err != nil {
		return fmt.Errorf("--from: %w", err)
	}
	for _, commit := range commits {
		b.builds = append(b.builds, b.sideAt("", commit))
	}
	return nil
}

func (b *bisection) addBuilds(ctx context.Context, builds []string) error {
	for _, build := range builds {
		s, err := b.side(ctx, "", build)
		switch {
		case err != nil:
			return err
		case s.Results != nil:
			return fmt.Errorf("%s has results, and a bisection must be able to run each build again", build)
		case slices.ContainsFunc(b.builds, func(o *side) bool { return o.Build == s.Build }):
			return fmt.Errorf("%s is listed twice", build)
		}
		b.builds = append(b.builds, s)
	}
	return nil
}

func (b *bisection) find(ctx context.Context, out io.Writer) (err error) {
	search := bisect.Search{Run: b.run, Pick: bisect.Middle, Repeat: b.cfg.Repeat, Progress: b.progress}
	for _, s := range b.builds {
		search.Names = append(search.Names, report.Printable(s.Build))
	}
	if b.checkout != nil {
		search.Pick = b.askGit
	}
	if search.Journal, err = b.journal(); err != nil {
		return err
	}
	answer, err := search.Find(ctx)
	exit, isExit := errors.AsType[exitError](err)
	switch {
	case isExit:
		return exitError{exit.status, err}
	case err != nil && ctx.Err() != nil:
		return exitError{report.ExitInconclusive, fmt.Errorf("%w: repeat the command to go on", errInterrupted)}
	case errors.Is(err, bisect.ErrUnstable):
		return exitError{report.ExitInconclusive, err}
	case err != nil:
		return err
	}
	if b.summarize(out, search.Names, answer); !answer.Exact() {
		return exitWith(report.ExitInconclusive)
	}
	return nil
}

func (b *bisection) askGit(ctx context.Context, older, newer int, skipped []int) (int, error) {
	var commits []checkout.Commit
	for _, i := range skipped {
		commits = append(commits, *b.builds[i].commit)
	}
	id, err := b.checkout.Bisect(ctx, *b.builds[older].commit, *b.builds[newer].commit, commits)
	i := slices.IndexFunc(b.builds, func(s *side) bool { return s.commit.ID == id })
	if err == nil && (i <= older || i >= newer || slices.Contains(skipped, i)) {
		err = fmt.Errorf("git bisect chose %s, which is not open", id)
	}
	return i, err
}

// journal names the file of this search by all that could change a verdict.
func (b *bisection) journal() (string, error) {
	key := struct {
		Spec, Command string
		Builds        []string
		Config        config.Config
	}{Spec: verdict.SpecName(b.record.Name, b.caseName), Config: b.cfg}
	key.Config.RunID, key.Config.Artifacts, key.Config.JobURL, key.Config.Repeat, key.Config.Procs = "", "", "", 0, 0
	for _, s := range b.builds {
		if s.commit != nil {
			key.Command, key.Builds = b.checkout.Command, append(key.Builds, s.commit.ID)
		} else {
			key.Builds = append(key.Builds, s.Build)
		}
	}
	text, err := json.Marshal(key)
	cache, cacheErr := os.UserCacheDir()
	return filepath.Join(cache, "ocp-repro", "bisections", fmt.Sprintf("%.8x.json", sha256.Sum256(text))),
		errors.Join(err, cacheErr)
}

func (b *bisection) run(ctx context.Context, build, runs int) (verdict.Verdict, error) {
	b.steps++
	s := *b.builds[build]
	s.name, s.cfg.Repeat = fmt.Sprint("step-", b.steps), runs
	if err := s.prepare(ctx, b.comparison, b.progress); err != nil {
		return "", bisect.Skip(err)
	}
	if s.plan.Rehearses() {
		return "", fmt.Errorf("%s would be a rehearsal, which says nothing about a build", s.Build)
	} else if lacks := s.plan.Jobs[0].Lacks; lacks != "" {
		return "", bisect.Skip(errors.New("it needs " + lacks))
	}
	end, err := s.plan.Begin()
	if err != nil {
		return "", err
	}
	defer end()
	err = s.run(ctx, s.plan, s.name, b.progress)
	if s.leftBehind != nil {
		return "", exitError{report.ExitInconclusive, fmt.Errorf("left behind: %s", strings.Join(s.leftBehind, "; "))}
	} else if err != nil {
		return "", err
	}
	return commonVerdict(s.Results)
}

func commonVerdict(results []verdict.Result) (verdict.Verdict, error) {
	for _, r := range results {
		switch first := results[0].Verdict; {
		case r.Rehearsal: // A live target turned out to be a lab.
			return "", errors.New("it was a rehearsal, which says nothing about a build")
		case !r.Verdict.Conclusive():
			cause := fmt.Errorf("it was %s: %s", r.Verdict, r.Reason)
			return "", bisect.Skip(exitError{report.ExitInconclusive, cause})
		case r.Verdict != first:
			return "", fmt.Errorf("%w: it was both %s and %s", bisect.ErrUnstable, first, r.Verdict)
		}
	}
	return results[0].Verdict, nil
}

func (b *bisection) summarize(out io.Writer, names []string, a bisect.Answer) {
	fmt.Fprintln(out)
	for _, build := range slices.Sorted(maps.Keys(a.Skipped)) {
		cause, _, _ := strings.Cut(a.Skipped[build].Error(), "\n")
		fmt.Fprintf(out, "skipped %s: %s\n", names[build], report.Printable(strings.Split(cause, "; its ")[0]))
	}
	change, faulty, fixed := "fixed", b.builds[a.Older], b.builds[a.Newer]
	if a.To == verdict.Reproduced {
		change, faulty, fixed = "brought in", fixed, faulty
	}
	name := verdict.SpecName(b.record.Name, b.caseName)
	if a.Exact() {
		fmt.Fprintf(out, "%s was %s by %s\n", name, change, names[a.Newer])
	} else {
		fmt.Fprintf(out, "%s was %s by one of these, of which all but the last were skipped:\n  %s\n", name, change,
			strings.Join(names[a.Older+1:a.Newer+1], "\n  "))
	}
	fmt.Fprintf(out, "  last %s: %s\n  first %s: %s\n", a.From, names[a.Older], a.To, names[a.Newer])
	fmt.Fprintln(out, "To prove it in true time:", report.Printable(b.verifyLine(faulty, fixed, verifyRuns)))
	fmt.Fprintln(out, "Results and evidence:", b.cfg.Artifacts)
}
