package binaries

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// KubernetesReleases is where the Kubernetes project publishes its programs and their checksums.
const KubernetesReleases = "https://dl.k8s.io/release"

// FromCondaForge installs the kubernetes-server package, whose programs are static, and keeps the three.
func FromCondaForge(ctx context.Context, version, dir string, progress io.Writer) error {
	prefix := filepath.Join(dir, "env")
	fmt.Fprintln(progress, "  installing kubernetes-server from conda-forge with micromamba")
	install := exec.CommandContext(ctx, "micromamba", "create", "--yes", "--quiet", "--no-deps", "--prefix", prefix,
		"--override-channels", "--channel", "conda-forge", "kubernetes-server="+version)
	if out, err := install.CombinedOutput(); err != nil {
		return fmt.Errorf("micromamba: %w: %s", err, bytes.TrimSpace(out))
	}
	for _, program := range programs {
		if err := os.Rename(filepath.Join(prefix, "bin", program), filepath.Join(dir, program)); err != nil {
			return err
		}
	}
	return os.RemoveAll(prefix)
}

// Download fetches each program from base and checks it against the checksum beside it.
func Download(base string) Fetcher {
	return func(ctx context.Context, version, dir string, progress io.Writer) error {
		for i, program := range programs {
			fmt.Fprintf(progress, "  downloading %s (%d of %d)\n", program, i+1, len(programs))
			url := fmt.Sprintf("%s/v%s/bin/linux/%s/%s", base, version, runtime.GOARCH, program)
			var published strings.Builder
			if err := get(ctx, url+".sha256", &published); err != nil {
				return err
			}
			file, err := os.OpenFile(filepath.Join(dir, program), os.O_CREATE|os.O_WRONLY, 0o755)
			if err != nil {
				return err
			}
			sum := sha256.New()
			if err := errors.Join(get(ctx, url, io.MultiWriter(file, sum)), file.Close()); err != nil {
				return err
			}
			if !strings.HasPrefix(published.String(), fmt.Sprintf("%x", sum.Sum(nil))) {
				return fmt.Errorf("%s does not match its published checksum", url)
			}
		}
		return nil
	}
}

func get(ctx context.Context, url string, into io.Writer) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", url, response.Status)
	}
	_, err = io.Copy(into, response.Body)
	return err
}
