package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ocp-repro/ocp-repro/framework/internal/bisect"
	"github.com/ocp-repro/ocp-repro/framework/internal/checkout"
	"github.com/ocp-repro/ocp-repro/framework/internal/engine"
	"github.com/ocp-repro/ocp-repro/framework/internal/report"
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
	repo := bindRepo(cmd, "")
	comparing(cmd, bisectRuns, repo, func(ctx context.Context, c comparison, builds []string) (err error) {
		b := &bisection{comparison: c}
		switch {
		case c.source != nil && *from != "" && len(builds) == 0:
			err = b.addCommits(ctx, *from, cmp.Or(*to, "HEAD"))
		case c.source == nil && *from+*to == "" && len(builds) > 1:
			err = b.addBuilds(ctx, builds)
		default:
			err = errors.New("give either two or more builds, oldest first, or --repo, --build and --from")
		}
		if err != nil {
			return err
		}
		return b.find(ctx)
	})
	return cmd
}

// bisection joins the search to the builds and their runs.
type bisection struct {
	comparison
	// builds are oldest first, from the route's turn on.
	builds []*side
	// route has their commits, and newest is the last, if they are from a checkout.
	route  checkout.Route
	newest *engine.Revision
	steps  int
}

func (b *bisection) addCommits(ctx context.Context, from, to string) error {
	older, err := b.source.Checkout.Resolve(ctx, from)
	if err != nil {
		return fmt.Errorf("--from: %w", err)
	}
	if b.newest, err = b.source.At(ctx, to); err != nil {
		return fmt.Errorf("--to: %w", err)
	}
	if b.route, err = b.source.Checkout.Route(ctx, older, b.newest.Commit); err != nil {
		return fmt.Errorf("--from: %w", err)
	}
	for _, commit := range b.route.Commits {
		// Its ancestry is read only if it is to run.
		b.builds = append(b.builds, sideAt(&engine.Revision{Source: *b.source, Commit: commit}))
	}
	return nil
}

func (b *bisection) addBuilds(ctx context.Context, builds []string) error {
	for _, build := range builds {
		s, err := b.side(ctx, build)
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

func (b *bisection) find(ctx context.Context) error {
	search := bisect.Search{Run: b.run, Pick: b.pick, Repeat: b.cfg.Repeat, Progress: b.progress}
	for _, s := range b.builds {
		search.Names = append(search.Names, report.Printable(s.Build))
	}
	b.engine.Resume(slices.Concat(b.repo.words(), []string{"bisect", b.cfg.Focus}, search.Names)...)
	answer, err := search.Find(ctx)
	if err != nil && !errors.Is(err, bisect.ErrUnstable) && !errors.Is(err, bisect.ErrEndsAgree) {
		b.engine.Suspend() // The cause may pass, and the verdicts so far still hold.
	}
	exit, isExit := errors.AsType[exitError](err)
	switch {
	case isExit:
		return exitError{exit.status, err}
	case err != nil && ctx.Err() != nil:
		return exitError{report.ExitInconclusive, errResumable}
	case errors.Is(err, bisect.ErrUnstable):
		return exitError{report.ExitInconclusive, err}
	case err != nil:
		return err
	}
	if b.summarize(b.out, search.Names, answer); !answer.Exact() {
		return exitWith(report.ExitInconclusive)
	}
	return nil
}

// pick tries the merge of a pull request first. If that is as the start was, the way round by the fork is no matter.
func (b *bisection) pick(older, newer int, skipped []int) int {
	if merge := b.route.Merge; older < merge && merge < newer && !slices.Contains(skipped, merge) {
		return merge
	}
	return bisect.Middle(older, newer, skipped)
}

func (b *bisection) run(ctx context.Context, index, runs int) (_ verdict.Verdict, err error) {
	b.steps++
	s := b.builds[index].in(fmt.Sprint("step-", b.steps), verdict.ExpectFixed)
	build := *s.build
	if build.Title = build.Folder + ": " + s.Build; b.newest != nil {
		if build.Revision, err = b.newest.Beside(ctx, b.route.Commits[index]); err != nil {
			return "", err
		}
	}
	plan := engine.Plan{Config: b.cfg, Builds: []engine.Build{build}, NeedsAll: true}
	plan.Config.Repeat = runs
	run, err := b.engine.Prepare(ctx, plan)
	if errors.Is(err, checkout.ErrPartial) { // It would lack the next commit's too.
		return "", err
	} else if err != nil {
		return "", bisect.Skip(err)
	}
	if batch := run.Batches()[0]; batch.Rehearses() {
		return "", fmt.Errorf("%s would be a rehearsal, which says nothing about a build", s.Build)
	} else if lacks := batch.Jobs[0].Lacks; lacks != "" {
		return "", bisect.Skip(errors.New("it needs " + lacks))
	}
	reports, err := run.All(ctx)
	switch {
	case reports == nil:
		return "", err
	case reports[0].Failure != nil:
		return "", bisect.Skip(reports[0].Failure)
	}
	if reports[0].Summarize(b.progress); reports[0].Run.LeftBehind != nil {
		return "", leftBehind(reports[0].Run.LeftBehind)
	} else if err := errors.Join(err, reports[0].Err); err != nil {
		return "", err
	}
	return commonVerdict(reports[0].Results)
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
	suspects := names[a.Older+1 : a.Newer+1]
	if a.Newer <= b.route.Turn { // Here the route goes back in time.
		suspects = slices.Clone(names[a.Older:a.Newer])
		slices.Reverse(suspects)
		a.Older, a.Newer, a.From, a.To = a.Newer, a.Older, a.To, a.From
	}
	change, faulty, fixed := "fixed", b.builds[a.Older], b.builds[a.Newer]
	if a.To == verdict.Reproduced {
		change, faulty, fixed = "brought in", fixed, faulty
	}
	name := verdict.SpecName(b.record.Name, b.caseName)
	switch turn := b.route.Turn; {
	case len(suspects) == 1:
		fmt.Fprintf(out, "%s was %s by %s\n", name, change, names[a.Newer])
	case a.Older < turn && turn < a.Newer:
		fmt.Fprintf(out, "%s changed with one of these, on either side of a fork that was skipped:\n  %s\n", name,
			strings.Join(slices.Concat(names[a.Older:turn], names[turn+1:a.Newer+1]), "\n  "))
	default:
		fmt.Fprintf(out, "%s was %s by one of these, of which all but the last were skipped:\n  %s\n", name, change,
			strings.Join(suspects, "\n  "))
	}
	fmt.Fprintf(out, "  last %s: %s\n  first %s: %s\n", a.From, names[a.Older], a.To, names[a.Newer])
	fmt.Fprintln(out, "To prove it in true time:", report.Printable(b.verifyLine(faulty, fixed, verifyRuns)))
	fmt.Fprintln(out, "Results and evidence:", b.cfg.Artifacts)
}
