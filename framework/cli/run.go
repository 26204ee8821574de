package cli

import (
	"github.com/spf13/cobra"

	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/internal/launch"
	"github.com/ocp-repro/ocp-repro/framework/internal/supervisor"
)

func runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Run reproducers and compare their verdicts with what is on record",
		Long: `Run reproducers and compare their verdicts with what is on record.

Every key of the configuration file is also a flag and a REPRO_* variable:
hive.workerType is --hive-worker-type and REPRO_HIVE_WORKER_TYPE.

Exit status: 0 as expected, 1 a verdict differs, 2 bad input, 3 inconclusive or something was left behind.`,
		Example: `  repro run --focus autoscaler --release 4.20.13,4.21.0
  repro run --focus autoscaler --dry-run
  repro run --focus router --component ingress-operator=./ingress-operator
  repro run --target live --config hub.yaml`,
		Args: cobra.NoArgs,
	}
	flags := bindSettings(cmd, func(s config.Setting) bool { return s.Main })
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		cfg, err := flags.LoadRun()
		if err != nil {
			return err
		}
		plan, err := launch.Prepare(cmd.Context(), cfg, nil, cmd.ErrOrStderr())
		if err != nil {
			return err
		}
		if cfg.DryRun {
			return plan.DryRun(cmd.OutOrStdout())
		}
		ctx, stop := supervisor.Interruptible(cmd.Context())
		defer stop()
		end, err := plan.Begin()
		if err != nil {
			return err
		}
		defer end()
		supervisor.Run(ctx, plan, cmd.ErrOrStderr())
		return exitWith(plan.Finish(cmd.OutOrStdout()))
	}
	return cmd
}
