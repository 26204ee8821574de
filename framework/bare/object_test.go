package bare

import (
	"errors"
	"io"
	"testing"

	. "github.com/onsi/gomega"
)

func TestARefusedPatchNamesItsFieldAndQuotesNoObject(t *testing.T) {
	g, secret := NewWithT(t), Object{kind: "Secret", name: "a"}
	refusal := errors.New(` "" is invalid: patch: Invalid value: "{\"data\":{\"key\":\"aGlkZGVu\"}}": ` +
		`strict decoding error: unknown field "date"`)
	g.Expect(secret.briefly(refusal)).To(MatchError(`the patch of Secret a is refused: unknown field "date"`))
	g.Expect(secret.briefly(io.EOF)).To(BeIdenticalTo(io.EOF))
	g.Expect(secret.briefly(nil)).To(Succeed())
}
