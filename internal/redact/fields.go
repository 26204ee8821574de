package redact

import (
	"encoding/json"
	"regexp"
)

var (
	secretField    = regexp.MustCompile(`(?i)` + secretName + `$`)
	secretVariable = regexp.MustCompile(`_(SECRET|KEY|CREDENTIALS?)$`)
	secretFlag     = regexp.MustCompile(`(?i)^--[\w-]*` + secretName + `$`)
)

func holdsSecret(name string) bool { return secretField.MatchString(name) }

// Fields masks, in place, the credentials in a decoded JSON object.
func Fields(object map[string]any) {
	// A container's variables and a probe's headers keep the name apart from the value.
	name, _ := object["name"].(string)
	for key, value := range object {
		object[key] = field(value, holdsSecret(key) || key == "value" && (holdsSecret(name) || secretVariable.MatchString(name)))
	}
}

func field(value any, secret bool) any {
	switch value := value.(type) {
	case string:
		if secret && value != "" && !isStatus(value) {
			return Mask
		}
		return Text(value)
	case map[string]any:
		Fields(value)
	case []any:
		afterFlag := false
		for i, item := range value {
			value[i] = field(item, secret || afterFlag)
			argument, _ := item.(string)
			afterFlag = secretFlag.MatchString(argument)
		}
	}
	return value
}

// Struct returns a copy of a value that marshals to a JSON object, with its credentials masked.
func Struct[T any](value T) (masked T, err error) {
	var object map[string]any
	if err := convert(value, &object); err != nil {
		return masked, err
	}
	Fields(object)
	err = convert(object, &masked)
	return masked, err
}

func convert(from, to any) error {
	data, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, to)
}
