package proxy

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// change is one field's. Its values are decoded JSON, not yet masked, and nil where the field is absent.
type change struct {
	field    string
	from, to any
}

// serversOwn are the fields that name an object, or that the API server keeps.
var serversOwn = []string{
	"apiVersion", "kind", "metadata.name", "metadata.namespace", "metadata.uid", "metadata.resourceVersion",
	"metadata.generation", "metadata.creationTimestamp", "metadata.managedFields",
}

// diff takes nil for an object that was not there before.
func diff(before, after *unstructured.Unstructured) (changes []change) {
	switch {
	case after == nil:
		return nil
	case before == nil:
		return compare("", nil, after.Object)
	}
	return compare("", before.Object, after.Object)
}

func compare(path string, from, to any) (changes []change) {
	if slices.Contains(serversOwn, path) || reflect.DeepEqual(from, to) {
		return nil
	}
	fromFields, _ := from.(map[string]any)
	toFields, _ := to.(map[string]any)
	fromItems, _ := from.([]any)
	toItems, _ := to.([]any)
	switch {
	case len(fromFields)+len(toFields) > 0 && isAbsentOr(from, fromFields != nil) && isAbsentOr(to, toFields != nil):
		for _, name := range names(fromFields, toFields) {
			changes = append(changes, compare(join(path, name), fromFields[name], toFields[name])...)
		}
		return changes
	case holdsObjects(slices.Concat(fromItems, toItems)) && isAbsentOr(from, fromItems != nil) &&
		isAbsentOr(to, toItems != nil):
		return compareItems(path, fromItems, toItems)
	}
	return []change{{path, from, to}}
}

func isAbsentOr(value any, fits bool) bool { return value == nil || fits }

func names(a, b map[string]any) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b)))))
}

// join writes a name with dots in brackets, as match.Field reads it.
func join(path, name string) string {
	if strings.ContainsAny(name, ".[") {
		return path + "[" + name + "]"
	}
	return strings.TrimPrefix(path+"."+name, ".")
}

func holdsObjects(items []any) bool {
	return len(items) > 0 &&
		!slices.ContainsFunc(items, func(item any) bool { _, is := item.(map[string]any); return !is })
}

// compareItems knows a container by its name and a condition by its type, and any other item by its place.
func compareItems(path string, from, to []any) (changes []change) {
	for _, key := range []string{"name", "type", ""} {
		fromOrder, fromItems := itemsBy(key, from)
		toOrder, toItems := itemsBy(key, to)
		if fromItems == nil || toItems == nil {
			continue
		}
		both := func(order []any) []any {
			return slices.DeleteFunc(slices.Clone(order),
				func(name any) bool { return fromItems[name] == nil || toItems[name] == nil })
		}
		if !slices.Equal(both(fromOrder), both(toOrder)) { // A new order rolls a Deployment out.
			changes = append(changes, change{path, fromOrder, toOrder})
		}
		gone := slices.DeleteFunc(slices.Clone(fromOrder), func(name any) bool { return toItems[name] != nil })
		for _, name := range append(gone, toOrder...) {
			at := fmt.Sprintf("%s[%s]", path, name)
			own := compare(at, fromItems[name], toItems[name])
			if len(own) > 1 { // The path has the key.
				own = slices.DeleteFunc(own, func(c change) bool { return c.field == join(at, key) })
			}
			changes = append(changes, own...)
		}
		break
	}
	return changes
}

// itemsBy gives a nil map unless each item has a value of its own under the key. The empty key is an item's place.
func itemsBy(key string, items []any) (order []any, byName map[any]any) {
	byName = map[any]any{}
	for i, item := range items {
		name, named := item.(map[string]any)[key].(string)
		if key == "" {
			name, named = fmt.Sprint(i), true
		}
		if !named || byName[name] != nil {
			return nil, nil
		}
		order, byName[name] = append(order, name), item
	}
	return order, byName
}
