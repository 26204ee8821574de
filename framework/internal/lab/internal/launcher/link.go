package launcher

import (
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/plane"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/proxy"
)

// Link is a component's way to its API servers, through the proxy.
type Link struct {
	*proxy.Recorder
	// Port leads to its cluster, and SpokePort to any spoke.
	Port, SpokePort int
}

// Connect takes nil for no spoke, and what the names of the probe's objects have in them.
func Connect(cluster, spoke *plane.Plane, probe string) (_ *Link, err error) {
	link := &Link{}
	if link.Recorder, err = proxy.NewRecorder(cluster.Dir, probe); err != nil {
		return nil, err
	}
	if link.Port, err = link.serve(cluster, false); err == nil && spoke != nil {
		link.SpokePort, err = link.serve(spoke, true)
	}
	if err != nil {
		link.Close()
		return nil, err
	}
	return link, nil
}

func (l *Link) serve(p *plane.Plane, spoke bool) (port int, err error) {
	listener, err := plane.Listen()
	if err != nil {
		return 0, err
	}
	return l.Serve(listener, proxy.Cluster{Config: p.Config, Certificate: p.Certificate, Key: p.Key, Spoke: spoke})
}
