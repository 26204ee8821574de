package hive

import (
	"encoding/json"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/ocp-repro/ocp-repro/manifests"
)

// installConfig has the fields of the installer's file that the suite sets.
type installConfig struct {
	APIVersion string `json:"apiVersion"`
	Metadata   struct {
		Name string `json:"name"`
	} `json:"metadata"`
	BaseDomain   string                     `json:"baseDomain"`
	SSHKey       string                     `json:"sshKey,omitempty"`
	Platform     map[string]installPlatform `json:"platform"`
	ControlPlane installPool                `json:"controlPlane"`
	Compute      []installPool              `json:"compute"`
	Networking   json.RawMessage            `json:"networking"`
}

type installPlatform struct {
	Region                      string            `json:"region"`
	BaseDomainResourceGroupName string            `json:"baseDomainResourceGroupName,omitempty"`
	ProjectID                   string            `json:"projectID,omitempty"`
	UserTags                    map[string]string `json:"userTags,omitempty"`
	// PropagateUserTags has the spoke's operators tag its load balancers, volumes and bucket too.
	PropagateUserTags bool `json:"propagateUserTags,omitempty"`
}

type installPool struct {
	Name     string                     `json:"name"`
	Replicas int                        `json:"replicas"`
	Platform map[string]installMachines `json:"platform,omitempty"`
}

type installMachines struct {
	Type  string   `json:"type,omitempty"`
	Zones []string `json:"zones"`
}

func (s *Spoke) installConfig(gcpProject string) (*corev1.Secret, error) {
	data, err := manifests.Files.ReadFile("hive/install-config.yaml")
	if err != nil {
		return nil, err
	}
	var ic installConfig
	if err := yaml.UnmarshalStrict(data, &ic); err != nil {
		return nil, err
	}
	if ic.SSHKey, err = s.env.SSHPublicKey(); err != nil {
		return nil, err
	}
	platform, region := placeOf(s.deployment)
	instanceType, zones := workersOf(s.Pool)
	place := installPlatform{Region: *region, ProjectID: gcpProject}
	switch platform {
	case aws:
		place.UserTags, place.PropagateUserTags = s.env.AWSTags(), true
	case azure:
		place.BaseDomainResourceGroupName = s.deployment.Spec.Platform.Azure.BaseDomainResourceGroupName
	}
	ic.Metadata.Name, ic.BaseDomain = s.deployment.Spec.ClusterName, s.deployment.Spec.BaseDomain
	ic.Platform = map[string]installPlatform{platform: place}
	// With the control plane in the same zones, the installer makes no subnets or NAT gateways in any other.
	ic.ControlPlane.Platform = map[string]installMachines{platform: {Zones: *zones}}
	ic.Compute[0].Platform = map[string]installMachines{platform: {Type: *instanceType, Zones: *zones}}
	data, err = yaml.Marshal(ic)
	return &corev1.Secret{
		ObjectMeta: s.env.Meta(s.deployment.Spec.Provisioning.InstallConfigSecretRef.Name),
		Data:       map[string][]byte{"install-config.yaml": data},
	}, err
}
