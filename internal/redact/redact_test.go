package redact

import (
	"encoding/base64"
	"encoding/json"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

func TestTextMasksCredentialsAndNothingElse(t *testing.T) {
	for text, want := range map[string]string{
		"dial https://admin:p@ss@proxy.example:3128/x failed": "dial https://REDACTED@proxy.example:3128/x " +
			"failed",
		"https://images.example/1?api_key=abc.def&arch=x86_64": "" +
			"https://images.example/1?api_key=REDACTED&arch=x86_64",
		"https://s3.example/o?X-Amz-Signature=ab12&v=1": "" +
			"https://s3.example/o?X-Amz-Signature=REDACTED&v=1",
		"https://i.example/bytoken/eyJhbGciOiJI.eyJzdWIi.c2ln/a.iso": "https://i.example/bytoken/REDACTED/a.iso",
		"Authorization: Bearer abcdefgh12345":                        "Authorization: Bearer REDACTED",
		`{"auths":{"r.example":{"auth":"dTpw","email":"a"}}}`: `` +
			`{"auths":{"r.example":{"auth":"REDACTED","email":"a"}}}`,
		`"{\"clientSecret\":\"abc\"}"`: `"{\"clientSecret\":\"REDACTED\"}"`,
		"aws_secret_access_key = a/b+c\r\nregion = us-east-1": "aws_secret_access_key = " +
			"REDACTED\r\nregion = us-east-1",
		"login --password hunter --user me":                           "login --password REDACTED --user me",
		`login with password: "two words" now`:                        `login with password: "REDACTED" now`,
		"user:\r\n  token: abc\r\n":                                   "user:\r\n  token: REDACTED\r\n",
		"denied for AKIAABCDEFGHIJKLMNOP today":                       "denied for REDACTED today",
		"-----BEGIN RSA PRIVATE KEY-----\nMIIE\ncut short":            "-----BEGIN RSA PRIVATE KEY-----REDACTED",
		"ExpiredToken: The security token included is expired":        "",
		"ValidToken=False (Expired)":                                  "",
		"pullSecret: /etc/pull-secret is not JSON":                    "",
		"--token-file=/var/run/token --pull-secret=/etc/pull":         "",
		"docker://quay.example/ocp/release@sha256:0123 is not signed": "",
	} {
		if want == "" {
			want = text
		}
		if got := Text(text); got != want || Text(got) != got {
			t.Errorf("%q\n got %q\nwant %q", text, got, want)
		}
	}
}

func TestEveryNameOfACredentialHasAClue(t *testing.T) {
	names := strings.Fields("passwd password passphrase token clientSecret key-data auth sig signature")
	for _, sort := range []string{"api", "access", "account", "private", "secret"} {
		names = append(names, sort+"Key", sort+"-key", sort+"_KEY_ID")
	}
	for _, name := range names {
		if got := Text(name + "=abc"); got != name+"="+Mask {
			t.Error(got)
		}
	}
}

func TestCluesPassOverNoTextThatAShapeMatches(t *testing.T) {
	parts := []string{
		"password", "Token", "api_key", "secret-key-ID", "clientSecret", "key-data", "auth", "sig", "x", "id", "key",
		" ", "\t", "\n", `"`, `\"`, "'", "=", ":", ": ", `": "`, `\":\"`, "--", "abc123456", "Bearer ",
		"Authorization: ", "basic ", "https://", "@", "eyJabcdefgh.b.c", "AKIAABCDEFGHIJKLMNOP",
		"-----BEGIN PRIVATE KEY-----", "é",
	}
	var all []*regexp.Regexp
	for _, own := range ownShapes {
		all = append(all, own.shape)
	}
	all = append(all, namedShapes...)
	random, mask, masked := rand.New(rand.NewPCG(1, 2)), func(string) string { return Mask }, 0
	for range 20000 {
		var text string
		for range 2 + random.IntN(6) {
			text += parts[random.IntN(len(parts))]
		}
		want := replaceEach(all, text, mask)
		if got := replaceShapes(text, mask); got != want {
			t.Fatalf("%q\n got %q\nwant %q", text, got, want)
		} else if got != text {
			masked++
		}
	}
	if masked < 2000 {
		t.Errorf("only %d texts had a credential", masked)
	}
}

func TestLearnedValuesAreMaskedBareAndInBase64(t *testing.T) {
	const password = "learned-from-a-pull-secret"
	if Text(password) != password {
		t.Fatal("masked before it was learned")
	}
	Learn(".dockerconfigjson",
		[]byte(`{"auths": {"r": {"auth": "`+base64.StdEncoding.EncodeToString([]byte("me:"+password))+`"}}}`))
	if got := Text("refused " + password + "."); got != "refused REDACTED." {
		t.Error(got)
	}
	for _, prefix := range []string{"", "a", "ab"} {
		got := Text(base64.StdEncoding.EncodeToString([]byte(prefix + password + "!")))
		if !strings.Contains(got, Mask) || len(got) > len(Mask)+10 {
			t.Errorf("after %q: %s", prefix, got)
		}
	}
	Learn("", []byte("---\n- {bmc: {password: in-flow-style}}\n---\npassword: 'it''s quoted' # note\n"))
	if got := Text("in-flow-style, it's quoted"); got != "REDACTED, REDACTED" {
		t.Error(got)
	}
}

func TestAShortValueIsMaskedAsAWord(t *testing.T) {
	Learn("password", []byte("calvin"))
	Learn("", []byte("password: zq\n"))
	for text, want := range map[string]string{
		"the BMC refused calvin.":   "the BMC refused REDACTED.",
		`"root\ncalvin" zq,zq`:      `"root\nREDACTED" REDACTED,REDACTED`,
		"sent Y2Fsdmlu and enE=":    "sent REDACTED and REDACTED",
		"calvinism in Szqx, calvin": "calvinism in Szqx, REDACTED",
	} {
		if got := Text(text); got != want {
			t.Errorf("%q\n got %q\nwant %q", text, got, want)
		}
	}
	t.Setenv("USE_TOKEN", "1")
	if LearnFiles(); Text("1 of 2") != "1 of 2" {
		t.Error("a switch in the environment was taken for a credential")
	}
}

func TestFieldsFollowNames(t *testing.T) {
	const pod = `{"annotations":{"x.io/token":"@"},"args":["--password","@","--name","n"],` +
		`"automountServiceAccountToken":true,` +
		`"env":[{"name":"APP_SECRET","value":"@"},{"name":"ZONE","value":"a"}],"secretName":"pull-secret"}`
	masked, err := Struct(json.RawMessage(strings.ReplaceAll(pod, "@", "hidden")))
	if want := strings.ReplaceAll(pod, "@", Mask); err != nil || string(masked) != want {
		t.Errorf("%v\n got %s\nwant %s", err, masked, want)
	}
}
