// Package shell words commands for people to paste.
package shell

import "strings"

// Word quotes text so that a shell takes it as one word.
func Word(text string) string {
	if text != "" &&
		strings.Trim(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./:@=,") == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
