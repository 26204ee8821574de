package cli

import (
	"context"
	"errors"
	"io"
	"runtime"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/internal/engine"
	"github.com/ocp-repro/ocp-repro/framework/internal/presubmit"
	"github.com/ocp-repro/ocp-repro/framework/internal/recording"
	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/internal/schedule"
	"github.com/ocp-repro/ocp-repro/framework/internal/supervisor"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

func runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Run reproducers and compare their verdicts with what is on record",
		Long: `Run reproducers and compare their verdicts with what is on record.

With --repo it builds a checkout, and runs the bugs of the components that the checkout holds. By default it builds the
working tree, and is red only for a bug that the change brings back. With --branches it builds the tip of each branch,
and prints bugs by branches; after an interruption, the same command goes on where it stopped.

Every key of the configuration file is also a flag and a REPRO_* variable:
hive.workerType is --hive-worker-type and REPRO_HIVE_WORKER_TYPE.

Exit status: 0 as expected, 1 a verdict differs, 2 bad input, 3 inconclusive or something was left behind.`,
		Example: `  repro run --focus autoscaler --release 4.20.13,4.21.0
  repro run --focus autoscaler --dry-run
  repro run --focus router --component ingress-operator=./ingress-operator
  repro run --repo ~/src/hypershift --build 'go build -o "$OUT" ./hypershift-operator' --branches all
  repro run --target live --config hub.yaml`,
		Args: cobra.NoArgs,
	}
	flags := bindSettings(cmd, func(s config.Setting) bool { return s.Main })
	repo := bindRepo(cmd, "also build each fixed bug's revert, to show that its spec goes red without the fix")
	cmd.Flags().
		StringVar(&repo.revision, "rev", "", "with --repo, the revision `REV` to build (default: the working tree)")
	record := cmd.Flags().Bool("record", false, "write what the run measures into each bug.yaml of this module")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		cfg, err := loadRun(flags, 1)
		if err == nil && (repo.dir != "" || len(cfg.Component) > 0) && cfg.Hive.Reuse+cfg.HyperShift.Reuse == "" {
			cfg, err = loadRun(flags, labsAtOnce())
		}
		if err := errors.Join(err, repo.check(cmd, cfg)); err != nil {
			return err
		}
		ctx, stop := supervisor.Interruptible(cmd.Context())
		defer stop()
		r := runner{engine.New(cmd.ErrOrStderr()), repo, *record, cmd.OutOrStdout(), cmd.ErrOrStderr()}
		defer r.engine.Close()
		return r.run(ctx, cfg)
	}
	return cmd
}

// loadRun has its own default for procs in a lab.
func loadRun(flags *config.Flags, procs int) (config.Config, error) {
	cfg, err := flags.LoadRun()
	// Without a namespace each, two ingress operators want the same port.
	if err == nil && cfg.Target == config.TargetLab && !cfg.NoIsolation {
		flags.SetDefault("procs", strconv.Itoa(procs))
		cfg, err = flags.LoadRun()
	}
	if err != nil {
		return cfg, err
	}
	return schedule.Identified(cfg)
}

// labsAtOnce is one more than there are cores, since a lab spends some of its time waiting. Each takes up to 1 GiB.
func labsAtOnce() int { return min(runtime.GOMAXPROCS(0)+1, 6) }

// runner is one repro run.
type runner struct {
	engine        *engine.Engine
	repo          *repoFlags
	record        bool
	out, progress io.Writer
}

func (r runner) run(ctx context.Context, cfg config.Config) (err error) {
	plan := engine.Plan{Config: cfg, Builds: []engine.Build{{}}}
	if r.repo.dir != "" {
		if plan, err = r.repo.plan(ctx, cfg, r.progress); err != nil {
			return err
		}
	}
	var change presubmit.Change
	if r.repo.isPresubmit() && cfg.Expect != string(verdict.ExpectFixed) && !cfg.Keep && !cfg.Debugs() {
		if change, err = presubmit.Review(ctx, &plan); err != nil {
			return err
		}
	} else if r.repo.branches != nil {
		r.engine.Resume(append(r.repo.words(), "run", cfg.Focus, cfg.LabelFilter)...)
	}
	run, err := r.engine.Prepare(ctx, plan)
	if err != nil {
		return err
	}
	var records recording.Files
	if r.record {
		if records, err = recording.Find(run.Batches()); err != nil {
			return errors.New("--record: " + err.Error())
		}
	}
	if cfg.DryRun {
		return dryRun(run, r.out)
	}
	reports, err := run.All(ctx)
	if err == nil {
		err = change.CompareWithBase(ctx, r.engine, reports, r.progress)
	}
	interrupted := errors.Is(err, engine.ErrInterrupted)
	if err != nil && (!interrupted || reports == nil) {
		return err
	}
	status := reports[0].Summarize(r.out)
	if interrupted && r.repo.branches != nil {
		return exitError{report.ExitInconclusive, errResumable}
	} else if err := records.Write(reports[0].Run.Results, r.out); err != nil {
		return exitError{report.ExitInconclusive, err}
	}
	return exitWith(status)
}

func dryRun(run *engine.Run, out io.Writer) error {
	for _, batch := range run.Batches() {
		if err := batch.DryRun(out); err != nil {
			return err
		}
	}
	return nil
}
