package config

import "time"

// Sweep is what undoing a ledger takes.
type Sweep struct {
	Kubeconfig string
	Timeouts   Timeouts
	AWS        AWS
}

// Sweep returns that part of c.
func (c Config) Sweep() Sweep { return Sweep{c.Kubeconfig, c.Timeouts, c.AWS} }

// Clusters is what a topology is built with. It does not say which target that is.
type Clusters struct {
	Hub
	Hive       Hive
	HyperShift HyperShift
	Agent      Agent
	AWS        AWS
	Timeouts   Timeouts
	Timers     Timers

	RunID        string
	Keep, DryRun bool
	ExpireAfter  time.Duration
	// ReleaseIsChosen is false when each bug runs on the release that it was reported against.
	ReleaseIsChosen bool
	// SideBySide is set when jobs of one bug may run at once.
	SideBySide bool
}

// Clusters returns that part of c.
func (c Config) Clusters() Clusters {
	return Clusters{
		Hub: c.Hub, Hive: c.Hive, HyperShift: c.HyperShift, Agent: c.Agent, AWS: c.AWS, Timeouts: c.Timeouts,
		Timers: c.Timers, RunID: c.RunID, Keep: c.Keep, DryRun: c.DryRun, ExpireAfter: c.ExpireAfter,
		ReleaseIsChosen: len(c.Release) > 0 || c.ReleaseImage != "",
		SideBySide:      c.Procs > 1 && (c.Repeat > 1 || len(c.Release) > 1),
	}
}

// Sweep returns that part of c.
func (c Clusters) Sweep() Sweep { return Sweep{c.Kubeconfig, c.Timeouts, c.AWS} }
