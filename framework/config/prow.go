package config

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/ocp-repro/ocp-repro/internal/textfile"
)

// OverridePrefix marks the only variables that Gangway can set for one run of a job. They win over the job's own.
const OverridePrefix = "MULTISTAGE_PARAM_OVERRIDE_"

// stepFiles are the files that OpenShift CI gives a step, by the setting that each one is.
var stepFiles = []struct{ key, variable, name string }{
	{"kubeconfig", "SHARED_DIR", "kubeconfig"},
	{"pullSecret", "CLUSTER_PROFILE_DIR", "pull-secret"},
	{"sshPublicKey", "CLUSTER_PROFILE_DIR", "ssh-publickey"},
	{"hive.awsCredentials", "CLUSTER_PROFILE_DIR", ".awscred"},
	{"aws.credentials", "CLUSTER_PROFILE_DIR", ".awscred"},
	{"hive.azureCredentials", "CLUSTER_PROFILE_DIR", "osServicePrincipal.json"},
	{"hive.gcpCredentials", "CLUSTER_PROFILE_DIR", "gce.json"},
}

const spyglass = "https://prow.ci.openshift.org/view/gs/test-platform-results-public"

// mountedAWSRole is where ci-operator puts the AWS configuration of a cluster profile that has a role. It sets no
// variable that leads there.
const mountedAWSRole = "/var/run/secrets/aws/config/config"

var bareStream = regexp.MustCompile(`^v?\d+\.\d+$`)

// stepFile is the path of a file in one of a step's folders, or empty if there is none.
func stepFile(variable, name string) string {
	path := filepath.Join(os.Getenv(variable), name)
	if _, err := os.Stat(path); os.Getenv(variable) == "" || err != nil {
		return ""
	}
	return path
}

// stepAWSRole is the path of the AWS configuration with which a step assumes its profile's role, or empty.
func stepAWSRole() string {
	path := cmp.Or(os.Getenv("AWS_CONFIG_FILE"), mountedAWSRole)
	if _, err := os.Stat(path); os.Getenv("CLUSTER_PROFILE_DIR") == "" || err != nil {
		return ""
	}
	return path
}

// addStepSettings fills what nobody has set from the environment of an OpenShift CI step. It never chooses the target.
func addStepSettings(given map[string]value) {
	add := func(key, origin, text string) {
		if _, set := given[key]; !set && text != "" {
			given[key] = value{texts: []string{text}, origin: origin}
		}
	}
	// A profile's key may have expired, so its role comes first. Hive needs the key, since it outlives the step.
	add("aws.credentials", "CLUSTER_PROFILE_DIR", stepAWSRole())
	for _, file := range stepFiles {
		add(file.key, file.variable, stepFile(file.variable, file.name))
	}
	if domain, err := textfile.Read(stepFile("CLUSTER_PROFILE_DIR", "baseDomain")); err == nil {
		add("baseDomain", "CLUSTER_PROFILE_DIR", strings.TrimSpace(string(domain)))
	}
	add("artifacts", "ARTIFACT_DIR", os.Getenv("ARTIFACT_DIR"))
	if os.Getenv("CLUSTER_TYPE") == "aws" { // The lease is for the region that the hub is in.
		add("aws.region", "LEASED_RESOURCE", os.Getenv("LEASED_RESOURCE"))
	}
	// The job's payload stands for its stream, and for nothing more exact that was asked for.
	if asked := items(given["release"].texts); asked == nil || len(asked) == 1 && bareStream.MatchString(asked[0]) {
		add("releaseImage", "RELEASE_IMAGE_LATEST", os.Getenv("RELEASE_IMAGE_LATEST"))
	}
	if id := JobRunID(); id != "" {
		add("runID", "PROW_JOB_ID", id)
		add("jobURL", "JOB_NAME", jobURL())
	}
}

// JobRunID is the id of the runs of the Prow job that this process is in, or empty.
func JobRunID() string {
	if id := os.Getenv("PROW_JOB_ID"); id != "" {
		return "prow-" + id
	}
	return ""
}

func jobURL() string {
	job, build := os.Getenv("JOB_NAME"), os.Getenv("BUILD_ID")
	switch pull := os.Getenv("PULL_NUMBER"); {
	case job == "" || build == "":
		return ""
	case pull != "":
		return fmt.Sprintf("%s/pr-logs/pull/%s_%s/%s/%s/%s", spyglass, os.Getenv("REPO_OWNER"), os.Getenv("REPO_NAME"),
			pull, job, build)
	}
	return fmt.Sprintf("%s/logs/%s/%s", spyglass, job, build)
}
