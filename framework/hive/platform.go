package hive

import (
	"cmp"
	"encoding/json"
	"fmt"

	hivev1 "github.com/openshift/hive/apis/hive/v1"
	"gopkg.in/ini.v1"

	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/internal/textfile"
)

// The platforms, by the names that Hive and the installer use.
const (
	aws   = "aws"
	azure = "azure"
	gcp   = "gcp"
)

// placeOf returns a spoke's platform and its region field, or "" for a platform that the suite does not know.
func placeOf(cd *hivev1.ClusterDeployment) (platform string, region *string) {
	switch p := cd.Spec.Platform; {
	case p.AWS != nil:
		return aws, &p.AWS.Region
	case p.Azure != nil:
		return azure, &p.Azure.Region
	case p.GCP != nil:
		return gcp, &p.GCP.Region
	}
	return "", nil
}

func workersOf(pool *hivev1.MachinePool) (instanceType *string, zones *[]string) {
	switch p := pool.Spec.Platform; {
	case p.Azure != nil:
		return &p.Azure.InstanceType, &p.Azure.Zones
	case p.GCP != nil:
		return &p.GCP.InstanceType, &p.GCP.Zones
	default:
		return &p.AWS.InstanceType, &p.AWS.Zones
	}
}

func firstZones(platform, region string) []string {
	switch platform {
	case azure:
		return []string{"1", "2", "3"}
	case gcp:
		return []string{region + "-a", region + "-b", region + "-c"}
	}
	return []string{region + "a", region + "b", region + "c"}
}

// credentials is the cloud's Secret as Hive wants it.
type credentials struct {
	data       map[string][]byte
	gcpProject string
}

func credentialsSetting(cfg config.Hive) (key, path string) {
	switch cfg.Platform {
	case azure:
		return "hive.azureCredentials", cfg.AzureCredentials
	case gcp:
		return "hive.gcpCredentials", cfg.GCPCredentials
	}
	return "hive.awsCredentials", cfg.AWSCredentials
}

// readCredentials never passes on a parser's message, which could quote the file.
func readCredentials(cfg config.Hive) (credentials, error) {
	key, path := credentialsSetting(cfg)
	if path == "" {
		return credentials{}, nil
	}
	text, err := textfile.Read(path)
	if err != nil {
		return credentials{}, fmt.Errorf("%s: %w", key, err)
	}
	refuse := func(want string) (credentials, error) {
		return credentials{}, fmt.Errorf("%s: %s must be %s", key, path, want)
	}
	var account struct {
		SubscriptionID string `json:"subscriptionId"`
		ProjectID      string `json:"project_id"`
	}
	switch cfg.Platform {
	case azure:
		if json.Unmarshal(text, &account) != nil || account.SubscriptionID == "" {
			return refuse("a service principal's JSON, with a subscriptionId")
		}
		return credentials{data: map[string][]byte{"osServicePrincipal.json": text}}, nil
	case gcp:
		if json.Unmarshal(text, &account) != nil || account.ProjectID == "" {
			return refuse("a service account's JSON, with a project_id")
		}
		return credentials{data: map[string][]byte{"osServiceAccount.json": text}, gcpProject: account.ProjectID}, nil
	}
	file, err := ini.InsensitiveLoad(text)
	if err != nil {
		file = ini.Empty()
	}
	profile := file.Section("default")
	id, secret := profile.Key("aws_access_key_id").String(), profile.Key("aws_secret_access_key").String()
	if id == "" || secret == "" {
		return refuse("a shared-credentials file whose [default] has aws_access_key_id and aws_secret_access_key")
	}
	if cmp.Or(profile.Key("aws_session_token").String(), profile.Key("aws_security_token").String()) != "" {
		return refuse("a lasting key: a session token could expire before Hive has deprovisioned the spoke")
	}
	return credentials{
		data: map[string][]byte{"aws_access_key_id": []byte(id), "aws_secret_access_key": []byte(secret)},
	}, nil
}
