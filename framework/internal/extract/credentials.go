package extract

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/ocp-repro/ocp-repro/internal/redact"
)

// A fixture is committed, so this goes further than redact, which keeps a run's output readable.

var (
	// credentialKey is a key of a Secret or a ConfigMap, or a variable, that redact does not take for one.
	credentialKey = regexp.MustCompile(`(?i)(secret|credentials?|htpasswd|(^|[._-])(key|pass|pwd|pat))$`)
	// credentialField holds one itself, where other fields that end in "secret" name a Secret.
	credentialField = regexp.MustCompile(`^(secret|additionalSecrets|passwordHash|userData)$|secret\.value$`)
	nameField       = regexp.MustCompile(`(^n|N)ame(space)?$`)
)

// shortestCopy is the length from which a Secret's value is looked for elsewhere, whatever its key is.
const shortestCopy = 8

// credentials knows those of one cluster.
type credentials struct {
	index
	// copies masks the values of the Secrets that are taken.
	copies *strings.Replacer
}

func learnCredentials(x index, taken []*object) credentials {
	var values []string
	for _, found := range x.all {
		if found.GroupKind != secrets {
			continue
		}
		var secret map[string]any
		_ = json.Unmarshal(found.JSON, &secret) // It was read as an object.
		isTaken := slices.ContainsFunc(taken, func(o *object) bool { return o.Object == found })
		for key, value := range valuesOf(secret) {
			if credentialKey.MatchString(key) && !strings.Contains(value, "\n") {
				key = "password"
			}
			redact.Learn(key, []byte(value))
			// A certificate is public, and a token's Secret has the name of its namespace.
			if trimmed := strings.TrimSpace(value); isTaken && len(trimmed) >= shortestCopy &&
				x.byName[trimmed] == nil && !strings.HasPrefix(trimmed, "-----BEGIN CERTIFICATE-----") {
				values = append(values, trimmed, base64.StdEncoding.EncodeToString([]byte(value)))
			}
		}
	}
	slices.SortFunc(values, func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, value := range values {
		pairs = append(pairs, value, redact.Mask)
	}
	return credentials{x, strings.NewReplacer(pairs...)}
}

func valuesOf(secret map[string]any) map[string]string {
	values := map[string]string{}
	for _, field := range []string{"data", "stringData"} {
		data, _ := secret[field].(map[string]any)
		for key, value := range data {
			values[key] = fmt.Sprint(value)
			if decoded, err := base64.StdEncoding.DecodeString(values[key]); err == nil && field == "data" {
				values[key] = string(decoded)
			}
		}
	}
	return values
}

// mask changes an object in place, and returns the paths of the fields that it changed.
func (c credentials) mask(object map[string]any) (paths []string) {
	before := runtime.DeepCopyJSON(object)
	redact.Fields(object)
	c.maskFields(object, before, "", func(path string) { paths = append(paths, strings.TrimPrefix(path, ".")) })
	return paths
}

// maskFields goes on from what redact has made of the fields.
func (c credentials) maskFields(fields, before map[string]any, path string, masked func(path string)) {
	isSecret, isConfigMap := before["kind"] == secrets.Kind, before["kind"] == configMaps.Kind
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		switch name, _ := before["name"].(string); {
		case key == "apiVersion" || key == "kind":
			fields[key] = before[key]
		case isSecret && (key == "data" || key == "stringData"), isConfigMap && key == "binaryData":
			fields[key] = placeholders(before[key], key != "stringData")
			masked(path + "." + key)
		default:
			whole := credentialField.MatchString(key) || key == "value" && credentialKey.MatchString(name) ||
				strings.HasSuffix(path, ".data") && credentialKey.MatchString(key)
			fields[key] = c.maskValue(fields[key], before[key], whole, path+"."+key, masked)
		}
	}
}

func (c credentials) maskValue(value, before any, whole bool, path string, masked func(path string)) any {
	switch old := before.(type) {
	case map[string]any:
		c.maskFields(value.(map[string]any), old, path, masked)
	case []any:
		for i, items := 0, value.([]any); i < len(old); i++ {
			items[i] = c.maskValue(items[i], old[i], whole, fmt.Sprintf("%s[%d]", path, i), masked)
		}
	case string:
		// A password may be a word such as "admin", which must not break the names that have it.
		if last := path[strings.LastIndex(path, ".")+1:]; old == "" ||
			nameField.MatchString(last) && c.byName[old] != nil ||
			last == "secret" && slices.ContainsFunc(c.byName[old], ofKind(secrets)) {
			return old
		}
		if whole {
			value = redact.Mask
		} else if value != redact.Mask {
			value = c.maskText(old)
		}
		if value != old {
			masked(path)
		}
	}
	return value
}

// placeholders has the keys of data, each with a value that the server takes.
func placeholders(data any, encoded bool) map[string]any {
	keys, _ := data.(map[string]any)
	values := map[string]any{}
	for key := range keys {
		value := redact.Mask
		switch key {
		case corev1.DockerConfigJsonKey:
			value = `{"auths":{}}`
		case corev1.DockerConfigKey:
			value = `{}`
		}
		if values[key] = value; encoded {
			values[key] = base64.StdEncoding.EncodeToString([]byte(value))
		}
	}
	return values
}
