package ledger

import (
	"errors"
	"os"
	"sync"
	"testing"

	. "github.com/onsi/gomega"
)

func entry(action Action, name string) Entry {
	return Entry{Action: action, Object: Ref{APIVersion: "v1", Kind: "ConfigMap", Namespace: "n", Name: name}}
}

func pending(t *testing.T, l Ledger) []Entry {
	t.Helper()
	entries, err := l.Pending()
	NewWithT(t).Expect(err).To(Succeed())
	return entries
}

func TestACreationKeepsItsPlaceAndAPatchDoesNot(t *testing.T) {
	g, l := NewWithT(t), Ledger{Dir: t.TempDir(), Run: "r", Scope: "s"}
	for _, e := range []Entry{entry(Create, "a"), entry(Patch, "b"), entry(Create, "a"), entry(Patch, "b")} {
		g.Expect(l.Add(e)).To(Succeed())
	}
	g.Expect(pending(t, l)).To(HaveExactElements(HaveField("Action", Create), HaveField("ID", 2), HaveField("ID", 3)))
}

func TestRunsAndScopesKeepApart(t *testing.T) {
	g, dir := NewWithT(t), t.TempDir()
	ours, sibling, theirs := Ledger{
		Dir:   dir,
		Run:   "r",
		Scope: "1",
	}, Ledger{
		Dir:   dir,
		Run:   "r",
		Scope: "2",
	}, Ledger{
		Dir: dir,
		Run: "o",
	}
	var adding sync.WaitGroup
	for _, l := range []Ledger{ours, sibling, theirs} {
		adding.Go(func() { g.Expect(l.Add(entry(Create, "a"))).To(Succeed()) })
	}
	adding.Wait()
	g.Expect(ours.Forget()).To(Succeed())
	g.Expect(pending(t, Ledger{Dir: dir, Run: "r"})).To(ConsistOf(HaveField("Scope", "2")))
	g.Expect(pending(t, Ledger{Dir: dir})).To(HaveLen(2))
	g.Expect([]bool{ours.Knows(), Ledger{Dir: dir, Run: "typo"}.Knows()}).To(Equal([]bool{true, false}))
}

func TestAnEntryIsMirroredAndStaysUntilItIsUndone(t *testing.T) {
	var mirrored []Entry
	g := NewWithT(t)
	l := Ledger{Dir: t.TempDir(), Run: "r", Mirror: func(e Entry) error { mirrored = append(mirrored, e); return nil }}
	created := entry(Create, "a")
	g.Expect(l.Add(created)).To(Succeed())
	created.UID = "u"
	g.Expect(l.Confirm(created)).To(Succeed())
	g.Expect(mirrored).To(HaveExactElements(HaveField("UID", BeEmpty()), HaveField("UID", BeEquivalentTo("u"))))
	g.Expect(l.Settle(mirrored[0], errors.New("https://me:hunter2@hub refused"))).To(Succeed())
	g.Expect(pending(t, l)).To(ConsistOf(HaveField("Problem", "https://REDACTED@hub refused")))
	g.Expect(l.Settle(mirrored[0], nil)).To(Succeed())
	g.Expect(pending(t, l)).To(BeEmpty())
}

func TestWhatCannotBeKeptSafelyIsRefused(t *testing.T) {
	g, l := NewWithT(t), Ledger{Dir: t.TempDir()}
	patch := entry(Patch, "a")
	patch.Restore = []byte(`{"data": {"password": "hunter2"}}`)
	g.Expect(l.Add(patch)).To(MatchError(ContainSubstring("would take a credential")))
	for _, content := range []string{`{"schemaVersion": 2}`, `{"entries": [`} {
		g.Expect(os.WriteFile(l.path(), []byte(content), 0o600)).To(Succeed())
		g.Expect(l.Add(entry(Create, "a"))).NotTo(Succeed())
		g.Expect(os.ReadFile(l.path())).To(BeEquivalentTo(content))
	}
}
