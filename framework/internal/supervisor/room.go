package supervisor

import (
	"sync"

	"github.com/ocp-repro/ocp-repro/framework/internal/schedule"
)

// room shares out the processes, and on a live hub the clusters and hosts, that a run may have at once.
type room struct {
	procs, clusters int

	changed *sync.Cond
	running int
	// held is what the running jobs need, with what ended jobs could not give back.
	held schedule.Needs
}

func newRoom(procs, clusters int) *room {
	return &room{procs: procs, clusters: clusters, changed: sync.NewCond(&sync.Mutex{})}
}

// enter waits until a job fits. It reports false if it never will.
func (r *room) enter(needs schedule.Needs) bool {
	r.changed.L.Lock()
	defer r.changed.L.Unlock()
	for r.running >= r.procs || r.held.Clusters+needs.Clusters > r.clusters || r.held.Hosts && needs.Hosts {
		if r.running == 0 {
			return false
		}
		r.changed.Wait()
	}
	r.running++
	r.held = schedule.Needs{Clusters: r.held.Clusters + needs.Clusters, Hosts: r.held.Hosts || needs.Hosts}
	return true
}

// leave ends a job, which gives back what it no longer has.
func (r *room) leave(freed schedule.Needs) {
	r.changed.L.Lock()
	defer r.changed.L.Unlock()
	r.running--
	r.held = schedule.Needs{Clusters: r.held.Clusters - freed.Clusters, Hosts: r.held.Hosts && !freed.Hosts}
	r.changed.Broadcast()
}
