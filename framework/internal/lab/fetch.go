package lab

import (
	"context"
	"io"

	"github.com/ocp-repro/ocp-repro/framework/internal/facts"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/binaries"
	"github.com/ocp-repro/ocp-repro/framework/release"
)

// Fetch puts a release's Kubernetes servers in the cache, for a lab that will have no network. own is the
// user's folder of servers, or empty.
func Fetch(ctx context.Context, own string, version release.Version, progress io.Writer) error {
	return fetch(ctx, own, facts.Of(version), progress)
}

// FetchHosted is Fetch for every release that a hub can host.
func FetchHosted(ctx context.Context, own string, hub release.Version, progress io.Writer) error {
	for _, stream := range facts.Streams {
		if stream.KubeMinor > facts.Of(hub).KubeMinor {
			break
		}
		if err := fetch(ctx, own, stream, progress); err != nil {
			return err
		}
	}
	return nil
}

func fetch(ctx context.Context, own string, stream facts.Stream, progress io.Writer) error {
	store, err := binaries.NewStore(own, progress)
	if err == nil {
		_, err = store.Get(ctx, stream.KubeMinor)
	}
	return err
}
