package awscli_test

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/hypershift/awscli"
)

var flagDefinition = regexp.MustCompile(`\.\w*Var\(&[\w.]+, "([\w-]+)"`)

func TestEveryFlagExistsUpstream(t *testing.T) {
	repository := os.Getenv("REPRO_TEST_HYPERSHIFT_GIT")
	if repository == "" {
		t.Skip("set REPRO_TEST_HYPERSHIFT_GIT to a clone of openshift/hypershift that has its release branches")
	}
	one := map[string]string{"a": "b"}
	everything := awscli.Cluster{
		SSHPublicKey: "key",
		Tags:         one,
		Labels:       one,
		Annotations:  one,
		NodeSelector: one,
	}
	const credentials = "cmd/infra/aws/util/util.go"
	commands := []struct{ arguments, files []string }{
		{
			everything.CreateArguments("", ""),
			[]string{"cmd/cluster/core/create.go", "cmd/cluster/aws/create.go", credentials},
		},
		{
			everything.DestroyArguments("", "", time.Minute, time.Minute),
			[]string{"cmd/cluster/cluster.go", "cmd/cluster/aws/destroy.go", credentials},
		},
		{everything.DestroyInfraArguments("", "", time.Minute), []string{"cmd/infra/aws/destroy.go", credentials}},
	}
	for _, stream := range []string{"4.18", "4.19", "4.20", "4.21", "4.22", "5.0"} {
		for _, command := range commands {
			t.Run(stream+" "+strings.Join(command.arguments[:2], " "), func(t *testing.T) {
				g := NewWithT(t)
				var defined []string
				for _, file := range command.files {
					source, err := exec.CommandContext(t.Context(), "git", "-C", repository, "show",
						"release-"+stream+":"+file).
						Output()
					g.Expect(err).NotTo(HaveOccurred())
					for _, match := range flagDefinition.FindAllSubmatch(source, -1) {
						defined = append(defined, "--"+string(match[1]))
					}
				}
				for _, argument := range command.arguments[3:] {
					flag, _, _ := strings.Cut(argument, "=")
					g.Expect(defined).To(ContainElement(flag))
				}
			})
		}
	}
}
