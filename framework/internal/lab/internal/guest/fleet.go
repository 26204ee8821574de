package guest

import (
	"context"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/internal/facts"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/launcher"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/plane"
	"github.com/ocp-repro/ocp-repro/framework/release"
)

// Fleet is a lab's hub and its guests, each known by the object on the hub that asked for it.
type Fleet struct {
	// MCE is the version that the hub plays.
	MCE release.Version
	// ReleaseImage is a payload whose tag need not say that it is Release.
	ReleaseImage, Release string
	InstanceQuota         int
	Host                  *plane.Host
	Hub                   *plane.Plane
	Publisher             *launcher.Publisher
	Launcher              *launcher.Launcher

	mu     sync.Mutex
	guests map[types.UID]*launch
	spares []*spare
	// started counts the guests' control planes.
	started int
}

type launch struct {
	info   launcher.Entry
	cancel context.CancelFunc
	done   chan struct{}
	guest  *Guest
	err    error
}

// Launch starts owner's guest if that has not begun, and returns plane.ErrPending until it is up.
// Any other error is final. The guest ends with ctx, or with Destroy.
func (f *Fleet) Launch(ctx context.Context, owner client.Object, options Options) (*Guest, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	l := f.guests[owner.GetUID()]
	if l == nil {
		l = &launch{info: f.Publisher.Entry(owner.GetNamespace() + "." + owner.GetName()), done: make(chan struct{})}
		ctx, l.cancel = context.WithCancel(ctx)
		if f.guests == nil {
			f.guests = map[types.UID]*launch{}
		}
		f.guests[owner.GetUID()] = l
		key := client.ObjectKeyFromObject(owner)
		go func() {
			l.guest, l.err = f.start(ctx, key, l.info, options)
			close(l.done)
			options.Waiting.Wake()
		}()
	}
	select {
	case <-l.done:
		return l.guest, l.err
	default:
		return nil, plane.PendingFor(time.Minute) // The loop is woken.
	}
}

// VersionOf reads the release of a payload from its tag or, where it has none, from the release that it was given with.
func (f *Fleet) VersionOf(image string) (release.Version, error) {
	tagged, err := release.Parse(image)
	if err == nil {
		return tagged.Version, nil
	}
	if image == f.ReleaseImage && f.Release != "" {
		named, err := release.Parse(f.Release)
		return named.Version, err
	}
	return release.Version{}, err
}

func (f *Fleet) start(
	ctx context.Context, owner client.ObjectKey, info launcher.Entry, options Options,
) (*Guest, error) {
	version, err := f.VersionOf(options.Image)
	if err != nil {
		return nil, err
	}
	p, err := f.take(ctx, options.Kind, facts.Of(version)).assign(ctx, info)
	if err != nil {
		return nil, err
	}
	p.Logf("serves %s", owner)
	g := &Guest{Plane: p, Version: version, Info: info, Launcher: f.Launcher, Owner: owner, hub: f.Hub}
	if err := g.install(ctx, options); err != nil {
		p.Stop()
		return nil, err
	}
	return g, nil
}

// Find returns owner's guest if it is up, or nil.
func (f *Fleet) Find(owner client.Object) *Guest {
	f.mu.Lock()
	defer f.mu.Unlock()
	if l := f.guests[owner.GetUID()]; l != nil {
		select {
		case <-l.done:
			return l.guest
		default:
		}
	}
	return nil
}

// Destroy ends owner's guest, however far it has come.
func (f *Fleet) Destroy(ctx context.Context, owner client.Object) error {
	f.mu.Lock()
	l := f.guests[owner.GetUID()]
	delete(f.guests, owner.GetUID())
	f.mu.Unlock()
	if l == nil {
		return nil
	}
	l.stop()
	l.info.Remove()
	return nil
}

func (l *launch) stop() {
	l.cancel()
	if <-l.done; l.guest != nil {
		l.guest.Stop()
	}
}

// Stop ends the hub, and then every guest.
func (f *Fleet) Stop() {
	if f.Hub != nil {
		f.Hub.Stop()
	}
	for _, l := range f.guests {
		l.stop()
	}
	for _, s := range f.spares {
		s.stop()
	}
}
