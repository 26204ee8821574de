package cli

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/spf13/cobra"

	"github.com/ocp-repro/ocp-repro/framework/aws"
	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/diagnosis"
	"github.com/ocp-repro/ocp-repro/framework/internal/gather"
	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/internal/self"
)

func diagnoseCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diagnose [PATH]...",
		Short: "Say which of the bugs a cluster or a must-gather has",
		Long: `Say for each bug whether it is present, at risk, absent or unknown, and what to do.

A PATH is a must-gather, an oc adm inspect folder or a hypershift dump, unpacked or as tar, gzip, xz or zip;
the output of oc get -o yaml or -o json, or of aws ec2 describe-instances; or - for standard input.
With --kubeconfig, a live cluster is read, with get and list only and no Secrets.

Exit status: 0 no bug is present, 1 a bug is present, 2 bad input, 3 the evidence was damaged, ` +
			`forbidden or too little.`,
		Example: `  repro diagnose must-gather.tar.gz
  repro diagnose hypershift-dump.tar.gz inspect.local.123 instances.json -o json
  oc get hostedclusters,nodepools -A -o yaml | repro diagnose -
  repro diagnose --kubeconfig hub.kubeconfig --focus worker-loop --ask-aws`,
	}
	flags := bindSettings(cmd, func(s config.Setting) bool { return s.Key == "kubeconfig" || s.Key == "focus" })
	cmd.Flags().Lookup("focus").Usage = "look for the bugs whose name matches"
	cmd.Flags().Lookup("kubeconfig").Usage = "read this live cluster; KUBECONFIG is never read"
	askAWS := cmd.Flags().Bool("ask-aws", false, "ask EC2 why instances ended, with the usual AWS credentials")
	output := bindOutput(cmd)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		// Evidence is held to a real cluster's timers, unless it or the user says otherwise.
		if err := cmd.Flags().Set("target", config.TargetLive); err != nil {
			return err
		}
		cfg, err := flags.Load()
		if err != nil {
			return err
		}
		// A kubeconfig that is configured for runs does not join files unasked.
		if len(paths) > 0 && !cmd.Flags().Changed("kubeconfig") {
			cfg.Kubeconfig = ""
		}
		result, err := diagnose(cmd, cfg, paths, *askAWS)
		if err != nil {
			return err
		}
		if output.json {
			err = printJSON(cmd, result)
		} else {
			_, err = fmt.Fprint(cmd.OutOrStdout(), result.Text())
		}
		if err != nil {
			return err
		}
		return exitWith(result.ExitStatus())
	}
	return cmd
}

func diagnose(cmd *cobra.Command, cfg config.Config, paths []string, askAWS bool) (result diagnosis.Report, err error) {
	if len(paths) == 0 && cfg.Kubeconfig == "" {
		return result, errors.New("give a must-gather or other PATH, - for standard input, or --kubeconfig FILE")
	}
	diagnosers, err := focusedDiagnosers(cfg.Focus)
	if err != nil {
		return result, err
	}
	read, err := gather.Read(gather.Request{
		Paths:  paths,
		Stdin:  cmd.InOrStdin(),
		Kinds:  diagnosis.Kinds(diagnosers),
		Limits: gather.DefaultLimits,
	})
	if err != nil {
		return result, err
	}
	for _, file := range read.PassedOver {
		fmt.Fprintln(cmd.ErrOrStderr(), self.Name+": passed over", report.Printable(file.String()))
	}
	instances := func(ctx context.Context, region string, infraIDs, ids []string) ([]aws.Instance, error) {
		if !askAWS {
			return read.Instances, nil
		}
		asked, err := askEC2(ctx, cfg, region, infraIDs, ids)
		return slices.Concat(read.Instances, asked), err
	}
	result = diagnosis.Report{SchemaVersion: 1, PassedOver: read.PassedOver}
	var clusters []diagnosis.Evidence
	add := func(cluster diagnosis.Cluster, origin diagnosis.Origin, timers config.Timers) {
		result.Clusters = append(result.Clusters, origin)
		clusters = append(clusters,
			diagnosis.Evidence{Cluster: cluster, Name: origin.Name, Timers: timers, Instances: instances})
	}
	for _, cluster := range read.Clusters {
		add(cluster, cluster.Origin(), cluster.Timers(cfg.Timers))
	}
	if cfg.Kubeconfig != "" {
		access, err := kube.LoadKubeconfig(cfg.Kubeconfig)
		if err != nil {
			return result, err
		}
		live, err := gather.Dial(access)
		if err != nil {
			return result, exitError{report.ExitInconclusive, err}
		}
		add(live, live.Origin(), cfg.Timers)
	}
	if clusters == nil {
		return result, errors.New("found no objects to judge: give a must-gather, an oc adm inspect folder, " +
			"a hypershift dump or the output of oc get -o yaml")
	}
	result.Findings = diagnosis.Run(cmd.Context(), diagnosers, clusters)
	return result, nil
}

func focusedDiagnosers(focus string) ([]*diagnosis.Diagnoser, error) {
	pattern, err := regexp.Compile(focus)
	if err != nil {
		return nil, fmt.Errorf("--focus: %w", err)
	}
	diagnosers := slices.DeleteFunc(diagnosis.All(),
		func(d *diagnosis.Diagnoser) bool { return !pattern.MatchString(d.Name) })
	if len(diagnosers) == 0 {
		return nil, fmt.Errorf("--focus %q matches no bug that can be diagnosed", focus)
	}
	return diagnosers, nil
}

func askEC2(ctx context.Context, cfg config.Config, region string, infraIDs, ids []string) ([]aws.Instance, error) {
	client, err := aws.New(ctx, aws.Options{
		Region:          region,
		Endpoint:        cfg.AWS.Endpoint,
		CredentialsFile: cfg.AWS.Credentials,
		Poll:            cfg.Timeouts.Poll,
	})
	if err != nil {
		return nil, err
	}
	return client.Instances(ctx, infraIDs, ids)
}
