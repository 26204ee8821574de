package lab

import (
	"context"
	"io"

	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/lab/internal/binaries"
	"github.com/ocp-repro/ocp-repro/framework/lab/internal/facts"
	"github.com/ocp-repro/ocp-repro/framework/release"
)

// Fetch puts a release's Kubernetes servers in the cache, for a lab that will have no network.
func Fetch(ctx context.Context, cfg config.Config, version release.Version, progress io.Writer) error {
	return fetch(ctx, cfg, facts.Of(version), progress)
}

// FetchHosted is Fetch for every release that a hub can host.
func FetchHosted(ctx context.Context, cfg config.Config, hub release.Version, progress io.Writer) error {
	for _, stream := range facts.Streams {
		if stream.KubeMinor > facts.Of(hub).KubeMinor {
			break
		}
		if err := fetch(ctx, cfg, stream, progress); err != nil {
			return err
		}
	}
	return nil
}

func fetch(ctx context.Context, cfg config.Config, stream facts.Stream, progress io.Writer) error {
	store, err := binaries.NewStore(cfg.KubeBinaries, progress)
	if err == nil {
		_, err = store.Get(ctx, stream.KubeMinor)
	}
	return err
}
