package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/ocp-repro/ocp-repro/internal/atomicfile"
)

// LabDomain is the base domain of every lab, and of no real hub.
const LabDomain = "lab.invalid"

// isOfBareLab reports the configuration that a lab which is only a pool writes.
func (c Config) isOfBareLab() bool { return c.BaseDomain == LabDomain && c.Kubeconfig == "" }

// CheckReplaceable refuses a path at which WriteLive would destroy anything but an earlier lab's configuration.
func CheckReplaceable(path string) error {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		_, err = os.Stat(filepath.Dir(path))
		return err
	} else if err != nil {
		return err
	}
	if info.Mode().IsRegular() {
		values, err := readFile(path)
		kubeconfig := strings.Join(values["kubeconfig"].texts, "")
		if info.Size() == 0 || err == nil && slices.Equal(values["baseDomain"].texts, []string{LabDomain}) &&
			(kubeconfig == "" || strings.Contains(kubeconfig, "repro-lab-")) {
			return nil
		}
	}
	return fmt.Errorf("%s exists, and is not the configuration of a lab: name another file", path)
}

// WriteLive saves how to reach c's hub, as a file that aims a live run at it. A lab without a hub saves its builds.
func (c Config) WriteLive(path string) error {
	target := TargetLive
	if c.isOfBareLab() {
		target = TargetLab
	}
	defaults := Defaults(target)
	root := &yaml.Node{Kind: yaml.MappingNode}
	sections := map[string]*yaml.Node{}
	add := func(to *yaml.Node, key string, content *yaml.Node) {
		to.Content = append(to.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: key}, content)
	}
	add(root, "target", &yaml.Node{Kind: yaml.ScalarNode, Value: target})
	for _, s := range Settings() {
		current := s.field(&c).Interface()
		forLab := s.Main || strings.HasPrefix(s.Key, "lab.")
		if forLab && !c.isOfBareLab() || s.Key == "target" ||
			reflect.DeepEqual(current, s.field(&defaults).Interface()) {
			continue
		}
		if d, ok := current.(time.Duration); ok {
			current = d.String()
		}
		content := &yaml.Node{}
		if err := content.Encode(current); err != nil {
			return err
		}
		section, key, nested := strings.Cut(s.Key, ".")
		if !nested {
			add(root, s.Key, content)
			continue
		}
		if sections[section] == nil {
			sections[section] = &yaml.Node{Kind: yaml.MappingNode}
			add(root, section, sections[section])
		}
		add(sections[section], key, content)
	}
	data, err := yaml.Marshal(root)
	if err != nil {
		return err
	}
	if err := CheckReplaceable(path); err != nil {
		return err
	}
	// Whoever waits for the file must never read half of it.
	return atomicfile.Write(path, data, 0o600)
}
