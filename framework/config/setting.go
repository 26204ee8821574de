package config

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/ocp-repro/ocp-repro/internal/paths"
)

// Setting is one field of Config, with the names that people know it by.
type Setting struct {
	Key, Flag, Variable string
	Help, Arg           string
	Default, LabDefault string
	// Main marks the settings that help shows: those that say what to run.
	Main bool

	topology string
	allowed  []string
	index    []int
	kind     reflect.Type
}

var wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])|([A-Z])([A-Z][a-z]{2})`)

// Settings lists every setting in the order of its declaration.
func Settings() []Setting { return slices.Clone(allSettings()) }

var allSettings = sync.OnceValue(func() []Setting { return settingsOf(reflect.TypeFor[Config](), "", nil) })

func settingsOf(section reflect.Type, prefix string, index []int) (all []Setting) {
	for field := range section.Fields() {
		if field.Tag.Get("key") == "-" {
			continue
		}
		key, at := prefix+field.Tag.Get("key"), slices.Concat(index, field.Index)
		if field.Type.Kind() == reflect.Struct && field.Tag.Get("help") == "" {
			if !field.Anonymous {
				key += "."
			}
			all = append(all, settingsOf(field.Type, key, at)...)
			continue
		}
		flag := strings.ToLower(strings.ReplaceAll(wordStart.ReplaceAllString(key, "$1$3-$2$4"), ".", "-"))
		s := Setting{
			Key:        key,
			Flag:       flag,
			Variable:   "REPRO_" + strings.ToUpper(strings.ReplaceAll(flag, "-", "_")),
			Help:       field.Tag.Get("help"),
			Arg:        argName(field),
			Default:    field.Tag.Get("default"),
			LabDefault: field.Tag.Get("lab"),
			Main:       section == reflect.TypeFor[Run](),
			index:      at,
			kind:       field.Type,
			topology:   field.Tag.Get("topology"),
		}
		if oneOf := field.Tag.Get("oneof"); oneOf != "" {
			s.allowed, s.Arg = strings.Split(oneOf, "|"), oneOf
		}
		all = append(all, s)
	}
	return all
}

func argName(field reflect.StructField) string {
	if arg := field.Tag.Get("arg"); arg != "" {
		return arg
	}
	switch field.Type {
	case reflect.TypeFor[bool]():
		return ""
	case reflect.TypeFor[int]():
		return "N"
	case reflect.TypeFor[time.Duration]():
		return "DURATION"
	}
	return "TEXT"
}

func (s Setting) field(c *Config) reflect.Value {
	return reflect.ValueOf(c).Elem().FieldByIndex(s.index)
}

func (s Setting) isPath() bool { return s.Arg == "FILE" || s.Arg == "DIR" || s.Arg == "OUTDIR" }

// value is what one source says of one setting.
type value struct {
	texts  []string // several for a list or a map
	named  bool     // set if the texts are the NAME=VALUE of a mapping
	origin string   // how a message names the source
	dir    string   // what a relative path starts from; empty for the working directory
}

func (s Setting) assign(c *Config, v value) (err error) {
	text := strings.TrimSpace(v.texts[len(v.texts)-1])
	switch field := s.field(c).Addr().Interface().(type) {
	case *string:
		*field, err = s.parseText(text, v.dir)
	case *bool:
		*field, err = parseBool(text)
	case *int:
		if *field, err = strconv.Atoi(text); err != nil || *field < 1 {
			err = fmt.Errorf("%q is not a whole number from 1 up", text)
		}
	case *time.Duration:
		if *field, err = time.ParseDuration(text); err != nil || *field <= 0 {
			err = fmt.Errorf("%q is not a duration: write it like 90s, 15m or 2h", text)
		}
	case *Commands:
		*field, err = parseCommands(v)
	case *[]string:
		*field = items(v.texts)
	case *map[string]string:
		if s.Arg == componentForm || s.Arg == sourceForm {
			*field, err = ParseComponents(v.texts, v.dir)
		} else {
			*field, err = pairs(items(v.texts), s.Arg)
		}
	}
	if err != nil {
		return fmt.Errorf("%s: %w", v.origin, err)
	}
	return nil
}

func (s Setting) parseText(text, dir string) (string, error) {
	switch {
	case s.allowed != nil && !slices.Contains(s.allowed, strings.ToLower(text)):
		return "", fmt.Errorf("%q is not one of %s", text, strings.Join(s.allowed, ", "))
	case s.allowed != nil:
		return strings.ToLower(text), nil
	case !s.isPath() || text == "":
		return text, nil
	}
	path, err := paths.Resolve(text, dir)
	if err != nil || s.Arg == "OUTDIR" {
		return path, err
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, os.ErrNotExist):
		return "", fmt.Errorf("%s does not exist", path)
	case err != nil:
		return "", err
	case info.IsDir() && s.Arg == "FILE":
		return "", fmt.Errorf("%s is a folder, not a file", path)
	case !info.IsDir() && s.Arg == "DIR":
		return "", fmt.Errorf("%s is a file, not a folder", path)
	}
	return path, nil
}

func parseBool(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "true", "yes", "on", "1":
		return true, nil
	case "false", "no", "off", "0":
		return false, nil
	}
	return false, fmt.Errorf("%q is not true or false", text)
}

func items(texts []string) (list []string) {
	for item := range strings.SplitSeq(strings.Join(texts, ","), ",") {
		if item = strings.TrimSpace(item); item != "" {
			list = append(list, item)
		}
	}
	return list
}

func pairs(list []string, form string) (map[string]string, error) {
	out := map[string]string{}
	for _, item := range list {
		name, text, _ := strings.Cut(item, "=")
		name, text = strings.TrimSpace(name), strings.TrimSpace(text)
		if name == "" || text == "" {
			return nil, fmt.Errorf("%q is not of the form %s", item, form)
		}
		if _, twice := out[name]; twice {
			return nil, fmt.Errorf("%s is given twice", name)
		}
		out[name] = text
	}
	return out, nil
}
