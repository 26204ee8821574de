// Package e2e names the bugs that are built in.
package e2e

// One import registers one bug.
import (
	_ "github.com/ocp-repro/ocp-repro/reproducers/agents"
	_ "github.com/ocp-repro/ocp-repro/reproducers/autoscaler"
	_ "github.com/ocp-repro/ocp-repro/reproducers/awslifecycle"
	_ "github.com/ocp-repro/ocp-repro/reproducers/cidrconflict"
	_ "github.com/ocp-repro/ocp-repro/reproducers/consoleroute"
	_ "github.com/ocp-repro/ocp-repro/reproducers/dnszonechurn"
	_ "github.com/ocp-repro/ocp-repro/reproducers/etcdrecovery"
	_ "github.com/ocp-repro/ocp-repro/reproducers/fakecluster"
	_ "github.com/ocp-repro/ocp-repro/reproducers/foreignmachineset"
	_ "github.com/ocp-repro/ocp-repro/reproducers/ibmcloudzones"
	_ "github.com/ocp-repro/ocp-repro/reproducers/kubeletconfig"
	_ "github.com/ocp-repro/ocp-repro/reproducers/privateconnect"
	_ "github.com/ocp-repro/ocp-repro/reproducers/pullsecretplacement"
	_ "github.com/ocp-repro/ocp-repro/reproducers/router"
	_ "github.com/ocp-repro/ocp-repro/reproducers/stalerollout"
	_ "github.com/ocp-repro/ocp-repro/reproducers/syncsetversion"
	_ "github.com/ocp-repro/ocp-repro/reproducers/terminatingnamespace"
	_ "github.com/ocp-repro/ocp-repro/reproducers/workerloop"
)
