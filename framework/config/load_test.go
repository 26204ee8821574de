package config_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"

	"github.com/ocp-repro/ocp-repro/framework/config"
)

func load(t *testing.T, file string, args ...string) (config.Config, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "repro.yaml")
	set := flag.NewFlagSet("", flag.ContinueOnError)
	flags := config.Bind(set)
	NewWithT(t).Expect(os.WriteFile(path, []byte(file), 0o600)).To(Succeed())
	NewWithT(t).Expect(set.Parse(append(args, "--config", path))).To(Succeed())
	return flags.Load()
}

func TestAFlagBeatsAVariableWhichBeatsTheFile(t *testing.T) {
	t.Setenv("REPRO_HIVE_REGION", "from-variable")
	t.Setenv("REPRO_HIVE_WORKER_TYPE", "from-variable")
	cfg, err := load(t, "focus: from-file\nhive: {region: from-file, workerType: from-file}", "--hive-worker-type",
		"from-flag")
	NewWithT(t).Expect([]string{cfg.Focus, cfg.Hive.Region, cfg.Hive.WorkerType}, err).
		To(Equal([]string{"from-file", "from-variable", "from-flag"}))
}

func TestOnlyTheLabGetsShortTimeouts(t *testing.T) {
	g := NewWithT(t)
	g.Expect(load(t, "")).To(And(HaveField("Target", "lab"), HaveField("Timeouts.Install", 3*time.Minute)))
	g.Expect(load(t, "target: LIVE")).To(HaveField("Timeouts.Install", 90*time.Minute))
}

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	const clean = "release: [4.20, 4.21.0]\nkeep: yes\nreleaseImages:\n  4.20: mirror.example/release:a\n" +
		"timers:\n  poolStuck: 20m\n"
	g := NewWithT(t)
	want, err := load(t, clean)
	g.Expect(want.Release, err).To(Equal([]string{"4.20", "4.21.0"}))
	g.Expect(want.ReleaseImages).To(HaveKey("4.20"))
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	for _, saved := range []string{
		crlf, "\ufeff" + clean, utf16, "---\n" + strings.Replace(clean, "timers:", "---\ntimers:", 1) + "---\n",
	} {
		g.Expect(load(t, saved)).To(Equal(want), "%q", saved)
	}
}

func TestEveryMistakeIsNamedWithItsLine(t *testing.T) {
	for file, cause := range map[string]string{
		"\nworker_type: x":          `:2: unknown key "worker_type"; did you mean "hive.workerType"?`,
		"focus: a\nfocus: b":        ":2: focus is given twice",
		"repeat: 0":                 `:1: repeat: "0" is not a whole number`,
		"timeouts: {install: 90}":   `"90" is not a duration`,
		"hive: {platform: vsphere}": "is not one of aws, azure, gcp",
		"pullSecret: absent.json":   "absent.json does not exist",
		"hive:\n\tregion: x":        "line 2 is indented with a tab",
		"focus:\u00a0a\nkeep: yes":  "line 1 has a non-breaking space",
		"```yaml\nfocus: a\n```":    "line 1 is a Markdown fence",
		"- focus":                   "key: value",
		strings.Repeat("#", 2<<20):  "limit of 1 MiB",
	} {
		_, err := load(t, file)
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(cause)))
	}
}

func TestTheClusterProfileGivesTheBaseDomain(t *testing.T) {
	g, profile := NewWithT(t), t.TempDir()
	t.Setenv("CLUSTER_PROFILE_DIR", profile)
	g.Expect(load(t, "")).To(HaveField("BaseDomain", ""))
	g.Expect(os.WriteFile(filepath.Join(profile, "baseDomain"), []byte("leased.test\n"), 0o600)).To(Succeed())
	g.Expect(load(t, "")).To(HaveField("BaseDomain", "leased.test"))
	g.Expect(load(t, "baseDomain: own.test")).To(HaveField("BaseDomain", "own.test"))
}

func TestAStepTakesItsProfilesRoleBeforeItsKey(t *testing.T) {
	g, profile := NewWithT(t), t.TempDir()
	key, role := filepath.Join(profile, ".awscred"), filepath.Join(t.TempDir(), "config")
	t.Setenv("CLUSTER_PROFILE_DIR", profile)
	t.Setenv("AWS_CONFIG_FILE", role)
	g.Expect(os.WriteFile(key, nil, 0o600)).To(Succeed())
	g.Expect(load(t, "")).To(HaveField("AWS.Credentials", key))
	g.Expect(os.WriteFile(role, nil, 0o600)).To(Succeed())
	g.Expect(load(t, "")).To(And(HaveField("AWS.Credentials", role), HaveField("Hive.AWSCredentials", key)))
	g.Expect(load(t, "", "--aws-credentials", key)).To(HaveField("AWS.Credentials", key))
	t.Setenv("CLUSTER_PROFILE_DIR", "") // Outside a step, the SDK's whole chain applies.
	g.Expect(load(t, "")).To(HaveField("AWS.Credentials", ""))
}

func TestABuildCommandIsTakenWhole(t *testing.T) {
	const command = `CGO_ENABLED=0 go build -tags a,b -o "$OUT" .`
	g, file := NewWithT(t), "build:\n  hive: "+command+"\n  agent-provider: |\n    make\n    cp bin/manager $OUT\n"
	g.Expect(load(t, file)).To(HaveField("Build", config.Commands{
		For: map[string]string{"hive": command, "agent-provider": "make\ncp bin/manager $OUT"},
	}))
	g.Expect(load(t, file, "--build", command)).To(HaveField("Build", config.Commands{Any: command}))
	g.Expect(load(t, "build: "+command)).To(HaveField("Build", config.Commands{Any: command}))
	for text, cause := range map[string]string{
		"build: {hive: a, hive: b}": "hive is given twice", "build: [make, all]": "build takes a plain value",
	} {
		_, err := load(t, text)
		g.Expect(err).To(MatchError(ContainSubstring(cause)))
	}
}
