package proxy

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"
)

func TestChangesAreNamedAsAReaderWould(t *testing.T) {
	for _, c := range []struct {
		from, to string
		want     []string
	}{
		{`{metadata: {resourceVersion: "1"}, a: null}`, `{metadata: {resourceVersion: "2"}}`, nil},
		{`{a: {b: 1}}`, `{c: {}}`, []string{"a.b: 1 > ", "c:  > {}"}},
		{`{a: {b: 1}}`, `{a: text}`, []string{`a: {"b":1} > "text"`}},
		{`{args: [a]}`, `{args: [a, b]}`, []string{`args: ["a"] > ["a","b"]`}},
		{
			`{c: [{type: A, s: x}]}`, `{c: [{type: B, s: z}, {type: A, s: w}]}`,
			[]string{`c[B].s:  > "z"`, `c[A].s: "x" > "w"`},
		},
		{`{c: [{name: a}, {name: b}]}`, `{c: [{name: b}, {name: a}]}`, []string{`c: ["a","b"] > ["b","a"]`}},
		{`{c: [{name: a}, {name: b}]}`, `{c: [{name: b}]}`, []string{`c[a].name: "a" > `}},
		{`{c: [{name: a, v: 1}, {name: a}]}`, `{c: [{name: a, v: 2}, {name: a}]}`, []string{"c[0].v: 1 > 2"}},
		{`{}`, `{env: [{name: API_TOKEN, value: abc}]}`, []string{`env[API_TOKEN].value:  > "REDACTED"`}},
		{`{}`, `{data: {db.password: abc}}`, []string{`data[db.password]:  > "REDACTED"`}},
	} {
		g := NewWithT(t)
		var from, to any
		g.Expect(yaml.Unmarshal([]byte(c.from), &from)).To(Succeed())
		g.Expect(yaml.Unmarshal([]byte(c.to), &to)).To(Succeed())
		var got []string
		for _, change := range compare("", from, to) {
			told := change.masked(false)
			got = append(got, fmt.Sprintf("%s: %s > %s", told.Field, told.From, told.To))
		}
		g.Expect(got).To(Equal(c.want), "%s to %s", c.from, c.to)
	}
}

func TestAWriteGetsTheLinesOfItsMomentAndOfItsError(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, r := NewWithT(t), &Recorder{probe: "probe-"}
		r.Printed([]byte("long before"))
		time.Sleep(time.Second)
		r.Printed([]byte("just before"))
		refused := &write{at: time.Now(), refusal: `"demo" is invalid`}
		r.story.add(refused)
		r.Printed([]byte("about probe-1"))
		r.Printed([]byte("just after"))
		time.Sleep(5 * moment)
		r.story.add(&write{at: time.Now()})
		r.Printed([]byte(`error="\"demo\" is invalid"`))
		g.Expect(refused.before).To(ConsistOf("just before"))
		g.Expect(refused.after).To(HaveExactElements("just after", HavePrefix("error=")))
	})
}
