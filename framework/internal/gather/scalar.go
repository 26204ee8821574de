package gather

import (
	"bytes"
	"strings"
)

// appendScalar adds a value of one line as JSON, if YAML can read it in only one way.
func appendScalar(json, value []byte) (_ []byte, simple bool) {
	switch string(value) {
	case "true", "false", "null", "{}", "[]", "0":
		return append(json, value...), true
	}
	if isDecimal(value) {
		return append(json, value...), true
	}
	if isPlainText(value) {
		return appendString(json, value), true
	}
	if last := len(value) - 1; last > 0 && (value[0] == '"' || value[0] == '\'') && value[last] == value[0] {
		if text := value[1:last]; isPrintable(text) && bytes.IndexByte(text, value[0]) < 0 &&
			(value[0] == '\'' || bytes.IndexByte(text, '\\') < 0) {
			return appendString(json, text), true
		}
	}
	return json, false
}

// appendString takes printable ASCII.
func appendString(json, text []byte) []byte {
	json = append(json, '"')
	for _, c := range text {
		if c == '"' || c == '\\' {
			json = append(json, '\\')
		}
		json = append(json, c)
	}
	return append(json, '"')
}

func isPrintable(text []byte) bool {
	for _, c := range text {
		if c < ' ' || c > '~' {
			return false
		}
	}
	return true
}

// isDecimal leaves out a leading zero, which makes a number octal, and what 64 bits may not hold.
func isDecimal(value []byte) bool {
	for _, c := range value {
		if c < '0' || c > '9' {
			return false
		}
	}
	return len(value) > 0 && len(value) <= 18 && value[0] != '0'
}

// isPlainText reports unquoted text that is certain to be a string, and to end where it does.
func isPlainText(text []byte) bool {
	if len(text) == 0 {
		return false
	}
	var previous byte
	for _, c := range text {
		if c < ' ' || c > '~' || c == ' ' && previous == ':' || c == '#' && previous == ' ' {
			return false
		}
		previous = c
	}
	switch first := text[0]; {
	case previous == ' ' || previous == ':':
		return false
	case 'a' <= first && first <= 'z', 'A' <= first && first <= 'Z':
		return !isKeyword(text)
	case '0' <= first && first <= '9', first == '.', first == '-':
		word, _, _ := bytes.Cut(text, []byte(" "))
		marker := string(word) == "-" || string(word) == "---" || string(word) == "..."
		return !marker && !mayBeNumber(text)
	default:
		return strings.IndexByte("/_$(", first) >= 0
	}
}

func isKeyword(text []byte) bool {
	if len(text) > len("false") {
		return false
	}
	var lower [len("false")]byte
	for i, c := range text {
		lower[i] = c | ('a' - 'A')
	}
	switch string(lower[:len(text)]) {
	case "y", "n", "yes", "no", "on", "off", "true", "false", "null":
		return true
	}
	return false
}

// mayBeNumber allows for every base, exponents, .inf and .nan. An address has too many dots, and a UID too many dashes.
func mayBeNumber(text []byte) bool {
	for _, c := range text {
		if strings.IndexByte("0123456789abcdefABCDEFoOxXiInN_.+-", c) < 0 {
			return false
		}
	}
	return string(text) != "." && bytes.Count(text, []byte(".")) <= 1 && bytes.Count(text, []byte("-")) <= 2
}
