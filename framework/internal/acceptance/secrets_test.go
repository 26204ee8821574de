package acceptance_test

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	hivev1 "github.com/openshift/hive/apis/hive/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/ocp-repro/ocp-repro/framework/internal/lab/awsapi"
	"github.com/ocp-repro/ocp-repro/framework/internal/report"
)

// planted is in every credential that the tests make up.
const planted = "planted-marker"

// The credentials of the configuration, by what they are for.
var plantedValues = []string{"registry", "aws-id", "aws-key", "azure", "gcp", "environment"}

const shortPassword = "qz7kw"

func marker(use string) string { return planted + "-" + use }

func encoded(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

// withMarkers starts a run in which every credential is a marker.
func withMarkers(t *testing.T, lab *hub, args ...string) *process {
	keys := writeFile(t, "aws", "[default]\naws_access_key_id = %s\naws_secret_access_key = %s\n", marker("aws-id"),
		marker("aws-key"))
	run := command(t.TempDir(), append([]string{
		"run", "--config", lab.configFile, "--pull-secret", writeFile(t, "pull.json",
			`{"auths": {"lab.invalid": {"auth": %q}}}`, encoded("user:"+marker("registry"))), "--hive-aws-credentials",
		keys, "--aws-credentials", keys, "--hive-azure-credentials", writeFile(t, "azure.json",
			`{"subscriptionId": "s", "clientId": "c", "tenantId": "t", "clientSecret": %q}`, marker("azure")),
		"--hive-gcp-credentials", writeFile(t, "gcp.json", `{"type": "service_account", "project_id": "p", `+
			`"private_key": "-----BEGIN PRIVATE KEY-----\n%s\n-----END PRIVATE KEY-----\n"}`, marker("gcp")),
		"--agent-inventory", ownHosts(t, shortPassword),
	}, args...)...)
	run.cmd.Env = append(run.cmd.Env, "AWS_SESSION_TOKEN="+marker("environment"), withControls+"=1")
	return run.start(t)
}

var base64Run = regexp.MustCompile(`[A-Za-z0-9+/]{12,}`)

// reveals reports whether text has the secret, plain or inside base64 that starts anywhere.
func reveals(text, secret string) bool {
	for _, run := range base64Run.FindAllString(text, -1) {
		for start := range 4 {
			decoded, _ := base64.RawStdEncoding.DecodeString(run[start:])
			if strings.Contains(string(decoded), secret) {
				return true
			}
		}
	}
	return strings.Contains(text, secret)
}

// publishesNone returns all that the run wrote and printed, which must have none of the secrets.
func (p *process) publishesNone(t *testing.T, secrets ...string) (all string) {
	t.Helper()
	texts := map[string]string{"the log": p.output()}
	must(t, filepath.WalkDir(p.artifacts, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		texts[path] = string(content)
		return err
	}))
	for where, text := range texts {
		all += text
		for _, secret := range append(secrets, planted, shortPassword, awsapi.SessionSecretPrefix,
			"\n  kind: Secret\n") {
			if reveals(text, secret) {
				t.Errorf("%s has %q", where, secret)
			}
		}
	}
	return all
}

func TestARunThatIsGoingIsLeftAloneAndPublishesNoCredentialThatItsClusterEchoes(t *testing.T) {
	t.Parallel()
	g, lab, ctx := NewWithT(t), sharedLab(t), t.Context()
	g.Expect(reveals("x "+encoded("ab"+planted), planted)).To(BeTrue())
	run := withMarkers(t, lab, append([]string{"--timeouts-teardown", "3s"}, endless...)...)
	job := run.namespace(t)
	run.awaitOutput(t, "precondition: ")
	cleanupLeavesAlone(t, lab, run)
	spoke, err := lab.Guest(ctx, "spoke", run.pending(t)[len(run.pending(t))-1].Guest)
	must(t, err)
	tokens := []string{lab.Config.BearerToken, spoke.Config.BearerToken}

	// Bare, so that only knowing the value can find it; and two that the run never read, which only their shape gives
	// away.
	echo := fmt.Sprintf("echo of %s https://u:%s@proxy.invalid/?api_key=%s", strings.Join(tokens, " "), marker("proxy"),
		marker("query"))
	echo += " " + shortPassword
	for _, use := range plantedValues {
		echo += " " + marker(use) + " " + encoded("x"+marker(use))
	}
	deployment := &hivev1.ClusterDeployment{ObjectMeta: metav1.ObjectMeta{Namespace: job, Name: job}}
	eventually(t, "the echo to be saved", func(ctx context.Context) error {
		err := lab.Refresh(ctx, deployment)
		deployment.Annotations["example.com/echo"] = echo
		// This reaches the log, the ledger and the reports, as the reason why the cluster stays.
		controllerutil.AddFinalizer(deployment, "example.com/"+marker("registry"))
		return errors.Join(err, lab.Unrecorded.Update(ctx, deployment))
	})
	must(t, lab.Unrecorded.Create(ctx,
		&corev1.Event{ObjectMeta: metav1.ObjectMeta{Namespace: job, Name: "echo"}, Message: echo,
			InvolvedObject: corev1.ObjectReference{Namespace: job}}))
	run.stop()

	run.exits(t, report.ExitInconclusive, "left behind", "example.com/REDACTED")
	g.Expect(strings.Count(run.publishesNone(t, tokens...), "echo of REDACTED REDACTED")).To(Equal(2))

	eventually(t, "the finalizer to go", func(ctx context.Context) error {
		err := lab.Refresh(ctx, deployment)
		controllerutil.RemoveFinalizer(deployment, "example.com/"+marker("registry"))
		return client.IgnoreNotFound(errors.Join(err, lab.Unrecorded.Update(ctx, deployment)))
	})
	lab.cleanUp(t, "--artifacts", run.artifacts).exits(t, report.ExitOK)
	g.Expect(run.stored(t).LeftBehind).To(BeEmpty())
	lab.cleanUp(t, "--run-id", run.stored(t).RunID).exits(t, report.ExitOK, "Nothing of the run remains")
}
