package config

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"reflect"

	"github.com/ocp-repro/ocp-repro/internal/redact"
)

// Flags collects what the command line says, to be laid over the other sources.
type Flags struct {
	file     Flag
	flags    map[string]*Flag
	defaults map[string]value
}

// Flag satisfies both the standard flag package and pflag.
type Flag struct {
	setting Setting
	texts   []string
}

func (f *Flag) String() string { return f.setting.Default }

// Set records one use of the flag. Load checks it, together with the other sources.
func (f *Flag) Set(text string) error { f.texts = append(f.texts, text); return nil }

// Type names the value in help.
func (f *Flag) Type() string { return cmp.Or(f.setting.Arg, "bool") }

// IsBoolFlag lets a switch stand without a value.
func (f *Flag) IsBoolFlag() bool { return f.setting.kind == reflect.TypeFor[bool]() }

// Bind adds --config and a flag for each setting.
func Bind(set *flag.FlagSet) *Flags {
	f := &Flags{file: Flag{setting: Setting{Arg: "FILE"}}, flags: map[string]*Flag{}, defaults: map[string]value{}}
	set.Var(&f.file, "config", "a YAML file of settings")
	for _, s := range Settings() {
		f.flags[s.Key] = &Flag{setting: s}
		// controller-runtime defines -kubeconfig in every program that imports it.
		if taken := set.Lookup(s.Flag); taken != nil {
			taken.Value, taken.Usage = f.flags[s.Key], s.Help
		} else {
			set.Var(f.flags[s.Key], s.Flag, s.Help)
		}
	}
	return f
}

// SetDefault replaces a setting's default for one command.
func (f *Flags) SetDefault(key, text string) {
	f.defaults[key] = value{texts: []string{text}, origin: "the default of " + key}
}

// Load builds the configuration. A flag wins over a variable, that over the file, that over a CI step, and that over
// the default. The error names every bad value.
func (f *Flags) Load() (Config, error) {
	given, err := f.gather()
	if err != nil {
		return Config{}, err
	}
	return build(given)
}

// LoadRun is Load for a command that runs specs. The lab ignores whatever names a real cluster, so that takes a
// target.
func (f *Flags) LoadRun() (Config, error) {
	given, err := f.gather()
	if err != nil {
		return Config{}, err
	}
	c, err := build(given)
	if c.isOfBareLab() { // It has no hub to aim at.
		given["target"] = value{texts: []string{TargetLab}}
		c, err = build(given)
	}
	if c.Debugs() {
		c = c.unlimited()
	}
	if _, chosen := given["target"]; chosen || err != nil {
		return c, err
	}
	for _, key := range []string{"kubeconfig", "hive.reuse", "hypershift.reuse"} {
		if v, set := given[key]; set && len(items(v.texts)) > 0 {
			return c, fmt.Errorf("%s names a real cluster, and no target is set: "+
				"pass --target live to use it, or --target lab to run without it", v.origin)
		}
	}
	return c, nil
}

func (f *Flags) gather() (map[string]value, error) {
	given := maps.Clone(f.defaults)
	path := cmp.Or(os.Getenv("REPRO_CONFIG"), stepFile("SHARED_DIR", "repro.yaml"))
	if n := len(f.file.texts); n > 0 {
		path = f.file.texts[n-1]
	}
	if path != "" {
		inFile, err := readFile(path)
		if err != nil {
			return nil, err
		}
		maps.Copy(given, inFile)
	}
	for _, s := range Settings() {
		for _, variable := range []string{s.Variable, OverridePrefix + s.Variable} {
			if text := os.Getenv(variable); text != "" {
				given[s.Key] = value{texts: []string{text}, origin: variable}
			}
		}
		if texts := f.flags[s.Key].texts; texts != nil {
			given[s.Key] = value{texts: texts, origin: "--" + s.Flag}
		}
	}
	addStepSettings(given)
	return given, nil
}

// LoadLive is Load for a command that works only on a live hub, and so needs its time-outs.
func (f *Flags) LoadLive() (Config, error) {
	f.flags["target"].texts = []string{TargetLive}
	return f.Load()
}

// LearnCredentials reads every file that is configured, so that the credentials in them are masked from now on.
func (c Config) LearnCredentials() {
	var paths []string
	for _, s := range Settings() {
		if s.Arg == "FILE" {
			paths = append(paths, s.field(&c).String())
		}
	}
	redact.LearnFiles(paths...)
}

// Defaults returns the configuration of a target when nothing else is said.
func Defaults(target string) Config {
	c, err := build(map[string]value{"target": {texts: []string{target}}})
	if err != nil {
		panic(err)
	}
	return c
}

func build(given map[string]value) (Config, error) {
	var c Config
	var errs []error
	// The target and trueTime are declared before every setting whose default depends on them.
	for _, s := range Settings() {
		v, ok := given[s.Key]
		if !ok {
			text := s.Default
			if c.Target == TargetLab && (!c.TrueTime || !s.stretches()) {
				text = cmp.Or(s.LabDefault, text)
			}
			if text == "" {
				continue
			}
			v = value{texts: []string{text}, origin: "the default of " + s.Key}
		}
		errs = append(errs, s.assign(&c, v))
	}
	return c, errors.Join(errs...)
}
