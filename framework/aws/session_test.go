package aws_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/aws"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/awsapi"
)

func TestWhereCredentialsComeFrom(t *testing.T) {
	a := newAccount(t, awsapi.Behaviour{})
	endpoint, dir := a.client.Options().Endpoint, t.TempDir()
	file := filepath.Join(dir, "credentials")
	a.Expect(os.WriteFile(file, []byte("[default]\r\naws_access_key_id = file\r\naws_secret_access_key = secret\r\n"),
		0o600)).
		To(Succeed())
	t.Setenv("AWS_CONFIG_FILE", filepath.Join(dir, "none"))
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", filepath.Join(dir, "none"))
	t.Setenv("AWS_PROFILE", "")
	t.Setenv("AWS_ACCESS_KEY_ID", "environment")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "secret")

	for options, key := range map[aws.Options]string{
		{Region: region}:                                            "environment",
		{Region: region, CredentialsFile: file}:                     "file",
		{Region: region, Endpoint: endpoint}:                        "placeholder-key-id",
		{Region: region, Endpoint: endpoint, CredentialsFile: file}: "file",
	} {
		client, err := aws.New(t.Context(), options)
		a.Expect(err).NotTo(HaveOccurred())
		a.Expect(client.STS.Options().Credentials.Retrieve(t.Context())).
			To(HaveField("AccessKeyID", key), "%+v", options)
	}
	a.Expect(aws.New(t.Context(), aws.Options{Region: region, CredentialsFile: file + ".missing"})).
		Error().
		To(MatchError(os.ErrNotExist))
}

// The file has the form that ci-operator gives a step.
func TestAChainOfRolesGivesKeysForAnHour(t *testing.T) {
	// This STS names the keys after the role and the time that were asked for.
	sts := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprintf(w, `<%[1]sResponse><%[1]sResult><Credentials><AccessKeyId>%[2]s for %[3]s</AccessKeyId>
			<SecretAccessKey>secret</SecretAccessKey><SessionToken>token</SessionToken>
			<Expiration>2999-01-01T00:00:00Z</Expiration></Credentials></%[1]sResult></%[1]sResponse>`,
			r.FormValue("Action"), path.Base(r.FormValue("RoleArn")), r.FormValue("DurationSeconds"))
	}))
	t.Cleanup(sts.Close)
	t.Setenv("AWS_ENDPOINT_URL_STS", sts.URL)
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	g, dir := NewWithT(t), t.TempDir()
	file, token := filepath.Join(dir, "config"), filepath.Join(dir, "token")
	g.Expect(os.WriteFile(token, []byte("token"), 0o600)).To(Succeed())
	g.Expect(os.WriteFile(file, fmt.Appendf(nil, "[profile home]\nweb_identity_token_file = %s\nrole_arn = %s\n"+
		"[profile hub]\nrole_arn = %s\nsource_profile = home\n[default]\nrole_arn = %s\nsource_profile = hub\n",
		token, awsapi.RoleARN("home"), awsapi.RoleARN("hub"), awsapi.RoleARN("target")), 0o600)).To(Succeed())
	client, err := aws.New(t.Context(), aws.Options{Region: region, CredentialsFile: file})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(client.NewSession(t.Context())).To(HaveField("Credentials.AccessKeyID", "target for 3600"))
}

func TestEachSessionIsNew(t *testing.T) {
	a := newAccount(t, awsapi.Behaviour{})
	first, err := a.client.NewSession(t.Context())
	a.Expect(err).NotTo(HaveOccurred())
	a.Expect(first.Credentials.SessionToken).To(HavePrefix(awsapi.SessionSecretPrefix))
	a.Expect(a.client.NewSession(t.Context())).NotTo(Equal(first))
}

func TestTemporaryKeysArePassedOnWhileTheyWork(t *testing.T) {
	a := newAccount(t, awsapi.Behaviour{})
	options := a.client.Options()
	options.CredentialsFile = filepath.Join(t.TempDir(), "credentials")
	keys := "[default]\naws_access_key_id = id\naws_secret_access_key = secret\naws_session_token = token\n"
	a.Expect(os.WriteFile(options.CredentialsFile, []byte(keys), 0o600)).To(Succeed())
	client, err := aws.New(t.Context(), options)
	a.Expect(err).NotTo(HaveOccurred())

	a.SetFaults(awsapi.Faults{Deny: []string{"GetSessionToken"}})
	a.Expect(client.NewSession(t.Context())).To(HaveField("Credentials.SessionToken", "token"))
	a.SetFaults(awsapi.Faults{ExpiredCredentials: true})
	a.Expect(client.NewSession(t.Context())).Error().To(MatchError(ContainSubstring("ExpiredToken")))
}

func TestARoleIsOfTheCallersAccount(t *testing.T) {
	a := newAccount(t, awsapi.Behaviour{})
	for _, given := range []string{"cli", awsapi.RoleARN("cli")} {
		a.Expect(a.client.FindRole(t.Context(), given)).To(HaveField("String()", awsapi.RoleARN("cli")))
	}
	a.Expect(a.client.FindRole(t.Context(), "arn:aws:iam::999999999999:role/cli")).
		Error().To(MatchError(ContainSubstring("another account")))
}
