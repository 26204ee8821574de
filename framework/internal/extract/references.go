package extract

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/ocp-repro/ocp-repro/framework/internal/gather"
)

// A dump has no schemas, so references are known by Kubernetes' conventions. A guess takes an object only if one of
// that very name exists.

type reference struct {
	namespace, name string
	fits            func(*gather.Object) bool
	// kind is set if it is certain that the name is an object's, whose absence is then worth a word.
	kind string
}

var (
	referenceKey = regexp.MustCompile(`(Key)?Ref(erence)?s?$`)
	// freeKeys have maps whose keys are anybody's.
	freeKeys = []string{"metadata", "data", "stringData", "labels", "matchLabels", "selector", "nodeSelector"}
	// wellKnownKinds are those that a key which ends in them is sure to name.
	wellKnownKinds = []string{"Secret", "ConfigMap", "ServiceAccount", "Node"}
)

func referencesIn(o *object) (all []reference) {
	var walk func(key string, value any)
	walk = func(key string, value any) {
		switch value := value.(type) {
		case string:
			if stem, names := strings.CutSuffix(key, "Name"); names && stem != "" && value != "" {
				all = append(all, byKey(stem, o.Namespace, value))
			}
		case []any:
			for _, item := range value {
				walk(key, item)
			}
		case map[string]any:
			if r, refers := referenceOf(key, value, o.Namespace); refers {
				all = append(all, r)
			}
			for _, key := range slices.Sorted(maps.Keys(value)) {
				if !slices.Contains(freeKeys, key) {
					walk(key, value[key])
				}
			}
		}
	}
	walk("", o.content.Object)
	return all
}

func referenceOf(key string, fields map[string]any, namespace string) (r reference, refers bool) {
	text := func(key string) string { value, _ := fields[key].(string); return value }
	name, kind := text("name"), cmp.Or(text("kind"), text("resource"))
	if namespace = cmp.Or(text("namespace"), namespace); name == "" || kind == "User" || kind == "Group" {
		return r, false
	}
	if kind != "" {
		spelled := strings.ToLower(kind)
		if group, _, hasGroup := strings.Cut(text("apiVersion"), "/"); hasGroup {
			spelled += "." + group
		} else if group := cmp.Or(text("apiGroup"), text("group")); group != "" {
			spelled += "." + group
		}
		return reference{namespace, name, func(o *gather.Object) bool { return isKind(o, spelled) }, kind}, true
	}
	stem := referenceKey.ReplaceAllString(key, "")
	if r = byKey(stem, namespace, name); r.kind != "" {
		return r, true
	}
	// A name and no more, under a key such as sshKey or trustedCA, is that of a Secret or a ConfigMap.
	others := slices.ContainsFunc(slices.Collect(maps.Keys(fields)), func(key string) bool {
		return !slices.Contains([]string{"name", "namespace", "key", "optional"}, key)
	})
	if fitsKey := r.fits; !others {
		r.fits = func(o *gather.Object) bool { return fitsKey(o) || ofKind(secrets, configMaps)(o) }
	}
	if stem != key || !others && key != "env" {
		r.kind = key
	}
	return r, r.kind != ""
}

// byKey takes pullSecret for a Secret, and claim for a PersistentVolumeClaim.
func byKey(stem, namespace, name string) reference {
	hint := strings.ToLower(stem)
	r := reference{namespace: namespace, name: name, fits: func(o *gather.Object) bool {
		kind := strings.ToLower(o.Kind)
		return strings.HasSuffix(kind, hint) || strings.HasSuffix(hint, kind) || strings.HasSuffix(hint, kind+"s")
	}}
	for _, kind := range wellKnownKinds {
		if strings.HasSuffix(strings.TrimSuffix(hint, "s"), strings.ToLower(kind)) {
			r.kind = kind
		}
	}
	return r
}
