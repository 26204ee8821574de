package hive

import (
	"context"
	"errors"
	"fmt"

	hivev1 "github.com/openshift/hive/apis/hive/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/ocp-repro/ocp-repro/framework/internal/facts"
)

// order is what a ClusterDeployment and the objects that it names ask for.
type order struct {
	platform, region, image string
	installConfig           []byte
}

func (c controller) secretKey(
	ctx context.Context, namespace string, ref *corev1.LocalObjectReference, key string,
) ([]byte, error) {
	if ref == nil {
		return nil, fmt.Errorf("no Secret is named for %s", key)
	}
	var secret corev1.Secret
	if err := c.hub.Get(ctx, client.ObjectKey{Namespace: namespace, Name: ref.Name}, &secret); err != nil {
		return nil, err
	}
	if len(secret.Data[key]) == 0 {
		return nil, fmt.Errorf("secret %s has no %s", ref.Name, key)
	}
	return secret.Data[key], nil
}

func (c controller) readCredentials(ctx context.Context, cd *hivev1.ClusterDeployment) (o order, err error) {
	var ref corev1.LocalObjectReference
	var key string
	switch p := cd.Spec.Platform; {
	case p.AWS != nil:
		o, ref, key = order{platform: "aws", region: p.AWS.Region}, p.AWS.CredentialsSecretRef, "aws_secret_access_key"
	case p.Azure != nil:
		o, ref, key = order{
			platform: "azure",
			region:   p.Azure.Region,
		}, p.Azure.CredentialsSecretRef, "osServicePrincipal.json"
	case p.GCP != nil:
		o, ref, key = order{platform: "gcp", region: p.GCP.Region}, p.GCP.CredentialsSecretRef, "osServiceAccount.json"
	default:
		return o, errors.New("the lab has only AWS, Azure and GCP")
	}
	_, err = c.secretKey(ctx, cd.Namespace, &ref, key)
	return o, err
}

func (c controller) readOrder(ctx context.Context, cd *hivev1.ClusterDeployment) (order, error) {
	o, err := c.readCredentials(ctx, cd)
	if err != nil {
		return o, err
	}
	if _, err := c.secretKey(ctx, cd.Namespace, cd.Spec.PullSecretRef, corev1.DockerConfigJsonKey); err != nil {
		return o, err
	}
	provisioning := cd.Spec.Provisioning
	if o.image = provisioning.ReleaseImage; o.image == "" && provisioning.ImageSetRef != nil {
		var imageSet hivev1.ClusterImageSet
		if err := c.hub.Get(ctx, client.ObjectKey{Name: provisioning.ImageSetRef.Name}, &imageSet); err != nil {
			return o, err
		}
		o.image = imageSet.Spec.ReleaseImage
	}
	o.installConfig, err = c.secretKey(ctx, cd.Namespace, provisioning.InstallConfigSecretRef, "install-config.yaml")
	return o, err
}

// validate makes the checks of Hive and the installer that the suite could fail.
func (o order) validate(cd *hivev1.ClusterDeployment) error {
	var config struct {
		BaseDomain string
		Platform   map[string]struct{ Region string }
		Compute    []struct {
			Platform map[string]struct{ Type string }
		}
	}
	if err := yaml.Unmarshal(o.installConfig, &config); err != nil {
		return fmt.Errorf("install-config.yaml: %w", err)
	}
	if config.Platform[o.platform].Region != o.region || config.BaseDomain != cd.Spec.BaseDomain {
		return errors.New("install-config.yaml and the ClusterDeployment differ in platform, region or base domain")
	}
	for _, pool := range config.Compute {
		instanceType := pool.Platform[o.platform].Type
		if _, sold := facts.Shapes[instanceType]; instanceType != "" && !sold {
			return fmt.Errorf("install-config.yaml: instance type %s not found", instanceType)
		}
	}
	return nil
}
