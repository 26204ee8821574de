package liveness

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
)

// component answers while it runs.
type component struct{ stopped atomic.Bool }

func (c *component) probe() Probe {
	return Probe{Name: "the operator", Ask: func(context.Context) (func(context.Context) error, error) {
		return func(context.Context) error {
			if c.stopped.Load() {
				return errors.New("no answer")
			}
			return nil
		}, nil
	}}
}

// The sleeps are on synctest's clock, and take no time.
func TestOnlyAnsweredTimeCounts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, c, start := NewWithT(t), &component{}, time.Now()
		m, ctx := Start(t.Context(), time.Second, c.probe())
		defer m.Stop()
		m.Begin()
		time.Sleep(5500 * time.Millisecond)
		g.Expect(m.Signs().Since(start)).To(Equal(Span{5 * time.Second, 5}))
		c.stopped.Store(true)
		time.Sleep(20010 * time.Millisecond) // It ends between two looks, so that neither races with it.
		g.Expect(m.Signs().Since(start).Time).To(Equal(5 * time.Second))
		c.stopped.Store(false)
		g.Expect(m.Await(ctx, time.Now(), time.Minute)).To(Succeed())
		g.Expect(m.Signs().Since(start).Time).To(BeNumerically("~", 6*time.Second, 100*time.Millisecond))
		g.Expect(m.Signs().LongestGap(start, time.Now())).To(BeNumerically(">=", 20*time.Second))
		g.Expect(m.Err()).To(Succeed())
	})
}

func TestALongSilenceIsFinalOnceTheCaseHasBegun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, c := NewWithT(t), &component{}
		c.stopped.Store(true)
		m, ctx := Start(t.Context(), time.Second, c.probe())
		defer m.Stop()
		g.Expect(m.Await(ctx, time.Time{}, time.Minute)).To(MatchError(ContainSubstring("the operator is not running")))
		g.Expect(m.Err()).To(Succeed())
		m.Begin()
		<-ctx.Done()
		c.stopped.Store(false)
		time.Sleep(time.Minute)
		g.Expect(m.Err()).To(MatchError(ContainSubstring("no sign of life for 30s")))
	})
}

func TestAnExcusedSilenceDoesNotCount(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, c := NewWithT(t), &component{}
		m, _ := Start(t.Context(), time.Second, c.probe())
		defer m.Stop()
		m.Begin()
		over := m.Excuse()
		c.stopped.Store(true)
		time.Sleep(2 * silence * time.Second)
		over()
		g.Expect(m.Err()).To(Succeed())
		time.Sleep((silence + 1) * time.Second)
		g.Expect(m.Err()).To(MatchError(ContainSubstring("no sign of life")))
	})
}
