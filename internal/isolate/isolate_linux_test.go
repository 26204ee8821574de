package isolate

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	. "github.com/onsi/gomega"
)

// roles are what the test binary does when a test runs it again. Each gets a port.
var roles = map[string]func(port int) error{
	"dial":        func(port int) error { fmt.Print(greeting(port)); return nil },
	"environment": func(int) error { fmt.Println(strings.Join(os.Environ(), "\n")); return nil },
	"publish":     publishRole,
	"apart":       apartRole,
	"forbid":      forbidRole,
	"home": func(int) error {
		files, err := filepath.Glob(filepath.Join(os.Getenv("HOME"), "*", "file"))
		fmt.Print(files)
		return err
	},
}

func TestMain(m *testing.M) {
	err := Enter()
	if err == nil && len(os.Args) == 3 && roles[os.Args[1]] != nil {
		port, _ := strconv.Atoi(os.Args[2])
		if err = roles[os.Args[1]](port); err == nil {
			os.Exit(0)
		}
	}
	if err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
	os.Exit(m.Run())
}

func greet(port int, text string) (net.Listener, error) {
	listener, err := net.Listen("tcp", loopback(port))
	if err == nil {
		go serve(listener, func(client net.Conn) { _, _ = io.WriteString(client, text) })
	}
	return listener, err
}

func greeting(port int) string {
	server, err := net.Dial("tcp", loopback(port))
	if err != nil {
		return "unreachable"
	}
	defer server.Close()
	text, _ := io.ReadAll(server)
	return string(text)
}

func contained(t *testing.T, options Options, role string, port int) *exec.Cmd {
	t.Helper()
	if err := Check(t.Context()); errors.Is(err, ErrForbidden) {
		t.Skip(err)
	}
	cmd := exec.CommandContext(t.Context(), os.Args[0], role, strconv.Itoa(port))
	release, err := Contain(cmd, options)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	t.Cleanup(release)
	return cmd
}

func TestAListenerOutsideIsOutOfReach(t *testing.T) {
	g := NewWithT(t)
	listener, err := greet(0, "host")
	g.Expect(err).NotTo(HaveOccurred())
	defer listener.Close()
	port := portOf(listener)
	g.Expect(exec.Command(os.Args[0], "dial", strconv.Itoa(port)).Output()).To(BeEquivalentTo("host"))
	g.Expect(contained(t, Options{Publish: true}, "dial", port).Output()).To(BeEquivalentTo("unreachable"))
}

func TestCredentialsStayOutside(t *testing.T) {
	for _, name := range []string{
		"AWS_SECRET_ACCESS_KEY", "KUBECONFIG", "REGISTRY_AUTH_FILE", "HTTPS_PROXY", "SSH_AUTH_SOCK", "ANY_TOKEN",
	} {
		t.Setenv(name, "confidential")
	}
	t.Setenv("REPRO_FOCUS", "router")
	NewWithT(t).Expect(contained(t, Options{}, "environment", 0).Output()).To(And(
		ContainSubstring("REPRO_FOCUS=router"), Not(ContainSubstring("confidential"))))
}

func TestFoldersOfCredentialsLookEmpty(t *testing.T) {
	g, home := NewWithT(t), t.TempDir()
	t.Setenv("HOME", home)
	g.Expect(os.CopyFS(home, fstest.MapFS{".aws/file": {}, ".kube/file": {}, "src/file": {}})).To(Succeed())
	g.Expect(contained(t, Options{}, "home", 0).Output()).
		To(BeEquivalentTo("[" + filepath.Join(home, "src/file") + "]"))
	g.Expect(filepath.Join(home, ".aws/file")).To(BeARegularFile())
}

// publishRole serves its second argument on a published port until its input ends.
func publishRole(identity int) error {
	port, err := PublishedPort()
	if err == nil {
		_, err = greet(port, strconv.Itoa(identity))
	}
	fmt.Println(port)
	_, _ = io.Copy(io.Discard, os.Stdin)
	return err
}

func TestTwoNamespacesPublishAtOnce(t *testing.T) {
	g := NewWithT(t)
	var ports [2]int
	for identity := range ports {
		cmd := contained(t, Options{Publish: true}, "publish", identity)
		input, _ := cmd.StdinPipe()
		output, _ := cmd.StdoutPipe()
		g.Expect(cmd.Start()).To(Succeed())
		defer func() { _ = input.Close(); g.Expect(cmd.Wait()).To(Succeed()) }()
		g.Expect(fmt.Fscanln(bufio.NewReader(output), &ports[identity])).To(Equal(1))
	}
	g.Expect([]string{greeting(ports[0]), greeting(ports[1])}).To(Equal([]string{"0", "1"}))
	g.Expect(contained(t, Options{}, "publish", 0).Output()).To(BeEquivalentTo("0\n"), "nothing is published unasked")
}

// apartRole takes one fixed port three times over, and has a process dial the namespace's servers.
func apartRole(fixed int) error {
	named, namedErr := greet(0, "named ")
	_, fixedErr := greet(fixed, "outer")
	if err := errors.Join(namedErr, fixedErr); err != nil {
		return err
	}
	for range 2 {
		err := Apart([]int{portOf(named)}, func() error {
			_, err := greet(fixed, "own ")
			for _, port := range []int{portOf(named), fixed} {
				dial := exec.Command(os.Args[0], "dial", strconv.Itoa(port))
				dial.Stdout = os.Stdout
				err = errors.Join(err, dial.Run())
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	fmt.Print(greeting(fixed))
	return nil
}

func TestProgramsApartShareAFixedPort(t *testing.T) {
	NewWithT(t).Expect(contained(t, Options{}, "apart", 8080).Output()).To(BeEquivalentTo("named own named own outer"))
}

// forbidRole allows no further namespaces within its own, then asks for one.
func forbidRole(int) error {
	if users, err := os.ReadFile("/proc/self/uid_map"); err != nil || strings.Fields(string(users))[2] != "1" {
		return errors.New("not in a user namespace of its own")
	}
	if err := os.WriteFile("/proc/sys/user/max_user_namespaces", []byte("0"), 0); err != nil {
		fmt.Print("read-only")
		return nil //nolint:nilerr // the test skips
	}
	fmt.Print(Check(context.Background()))
	return nil
}

func TestForbiddenNamespacesAreExplained(t *testing.T) {
	output, err := contained(t, Options{}, "forbid", 0).Output()
	if string(output) == "read-only" {
		t.Skip("/proc/sys is read-only here")
	}
	NewWithT(t).Expect(string(output), err).
		To(And(HavePrefix(ErrForbidden.Error()), ContainSubstring("--no-isolation")))
}
