package wait_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/ocp-repro/ocp-repro/framework/wait"
)

// replay gives a wait one answer a look, and the last for ever.
func replay(ctx context.Context, answers ...error) (log []string, looks int, err error) {
	ctx = wait.WithPace(ctx, wait.Pace{Interval: time.Second, Log: func(line string) { log = append(log, line) }})
	err = wait.For(ctx, "the pool", time.Minute, func(context.Context) error {
		looks++
		return answers[min(looks, len(answers))-1]
	})
	return log, looks, err
}

func TestAReasonIsLoggedWhenItChanges(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		log, _, err := replay(t.Context(), errors.New("1 node"), errors.New("1 node"), errors.New("2 nodes"), nil)
		NewWithT(t).Expect(log, err).
			To(Equal([]string{"waiting for the pool: 1 node", "waiting for the pool: 2 nodes"}))
	})
}

func TestATimeOutGivesTheGoalAndTheLastThingSeen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, _, err := replay(t.Context(), errors.New("1 node"), errors.New("2 nodes"))
		NewWithT(t).Expect(err).
			To(And(MatchError("timed out after 1m0s waiting for the pool; last saw: 2 nodes"), Satisfy(wait.TimedOut)))
	})
}

func TestATerminalFailureStopsAtOnce(t *testing.T) {
	denied := fmt.Errorf("listing: %w",
		apierrors.NewForbidden(schema.GroupResource{Resource: "nodes"}, "", errors.New("no")))
	for _, final := range []error{wait.Stop(errors.New("install failed")), denied} {
		_, looks, err := replay(t.Context(), final)
		if looks != 1 || !errors.Is(err, final) || wait.TimedOut(err) {
			t.Errorf("%v: %d looks, then %v", final, looks, err)
		}
	}
}

func TestAnInterruptIsNotATimeOut(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, _, err := replay(ctx, errors.New("1 node"))
	NewWithT(t).Expect(err).To(And(MatchError(context.Canceled), Not(Satisfy(wait.TimedOut))))
}
