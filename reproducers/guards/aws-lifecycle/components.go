package awslifecycle

import "github.com/ocp-repro/ocp-repro/framework/release"

// hasComponents reports whether a stream's control planes have ControlPlaneComponents without a feature gate.
func hasComponents(stream release.Stream) bool {
	return stream.Compare(release.Stream{Major: 4, Minor: 20}) >= 0
}

// eachComponent reads the ControlPlaneComponents or, in a release that has none, the Deployments.
func (v startupView) eachComponent(visit func(name string, created, available, rolledOut reading)) {
	if v.hasComponents {
		for _, c := range v.components.items {
			visit(c.Name, since(c.CreationTimestamp.Time), c.is("Available"), c.is("RolloutComplete"))
		}
		return
	}
	for _, d := range v.deployments.items {
		visit(d.Name, since(d.CreationTimestamp.Time), d.is("Available"), deploymentRolledOut(d))
	}
}

func deploymentRolledOut(d object[deploymentDetails]) reading {
	status, wanted := d.Status.Details, int32(1)
	if d.Spec.Replicas != nil {
		wanted = *d.Spec.Replicas
	}
	if available := d.is("Available"); available.unmet != nil {
		return available
	}
	return holds(status.ObservedGeneration >= d.Generation && status.UpdatedReplicas == wanted &&
		status.Replicas == wanted, "Deployment %s has updated %d of %d replicas", d.Name, status.UpdatedReplicas,
		wanted)
}

// rolledOut reads every component, because the control plane's Available stops looking at them once it is true.
// Until it is, the components that exist so far prove nothing.
func (v startupView) rolledOut() reading {
	started := v.controlPlane.are("Available").untimed()
	if !v.hasComponents {
		return all(started, v.deployments.named("kube-apiserver").created().untimed(),
			v.deployments.each(deploymentRolledOut))
	}
	return all(started, v.components.named("kube-apiserver").created().untimed(),
		v.components.each(func(c object[versionDetails]) reading {
			return all(c.is("Available", "RolloutComplete"), v.atVersion(c))
		}),
		v.controlPlane.each(func(c object[controlPlaneDetails]) reading {
			if version := c.Status.Details.ControlPlaneVersion; len(version.History) > 0 {
				return version.completed("the control plane's version")
			}
			return reading{}
		}))
}
