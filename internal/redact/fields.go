package redact

import (
	"bytes"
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
		object[key] = field(value,
			holdsSecret(key) || key == "value" && (holdsSecret(name) || secretVariable.MatchString(name)))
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

// JSON returns a document with the credentials in its values masked.
func JSON(document []byte) ([]byte, error) {
	var value any
	decoder := json.NewDecoder(bytes.NewReader(document))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		return nil, err
	}
	return json.Marshal(field(value, false))
}

// Struct returns a copy of a value with its credentials masked.
func Struct[T any](value T) (masked T, err error) {
	document, err := json.Marshal(value)
	if err != nil {
		return masked, err
	}
	if document, err = JSON(document); err != nil {
		return masked, err
	}
	err = json.Unmarshal(document, &masked)
	return masked, err
}
