package spec

import (
	"context"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestAMismatchReadsAsASentence(t *testing.T) {
	long := strings.Repeat("a", 60)
	subject := func(context.Context) (string, error) { return long + "1", nil }
	l, err := see(t.Context(), subject, Or(Equal(long+"2"), BeEmpty()))
	NewWithT(t).Expect(l.why, err).
		To(Equal("Expected " + long + "1 to equal " + long + "2; Expected " + long + "1 to be empty"))
}
