package lab

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/internal/facts"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/agent"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/guest"
)

// handOver replaces everything in the user's configuration that names a hub, a cluster or a credential.
func handOver(fleet *guest.Fleet, cfg config.Config) (config.Config, error) {
	var errs []error
	file := func(name, content string) string {
		path := filepath.Join(fleet.Host.Dir, name)
		errs = append(errs, os.WriteFile(path, []byte(content), 0o600))
		return path
	}
	cfg.Hub = config.Hub{
		Kubeconfig:    file("hub.kubeconfig", string(fleet.Hub.AdminKubeconfig())),
		PullSecret:    file("pull-secret.json", `{"auths": {"lab.invalid": {"auth": "bGFiOm5vdC1hLXJlYWwtb25l"}}}`),
		BaseDomain:    config.LabDomain,
		ReleaseImages: map[string]string{},
	}
	for _, s := range facts.Streams {
		cfg.ReleaseImages[s.Stream.String()] = "lab.invalid/ocp-release:" + s.Stream.String()
	}
	if cfg.ReleaseImage != "" && len(cfg.Release) == 1 {
		cfg.ReleaseImages[cfg.Release[0]] = cfg.ReleaseImage
	}
	cfg.Hive.AWSCredentials = file("aws-credentials",
		"[default]\naws_access_key_id = not-a-real-one\naws_secret_access_key = not-a-real-one\n")
	cfg.Hive.AzureCredentials = file("azure.json",
		`{"subscriptionId": "lab", "clientId": "lab", "clientSecret": "not-a-real-one", "tenantId": "lab"}`)
	cfg.Hive.GCPCredentials = file("gcp.json", `{"type": "service_account", "project_id": "lab"}`)
	cfg.Hive.AzureResourceGroup, cfg.Hive.Reuse, cfg.HyperShift.Reuse = "lab", "", ""
	cfg.Agent = config.Agent{
		Inventory:  file("inventory.yaml", agent.Inventory(4)),
		WipeHosts:  true,
		HubAddress: "192.0.2.1",
	}
	cfg.Procs = 1 // a lab of its own is all that a job sees
	return cfg, errors.Join(errs...)
}
