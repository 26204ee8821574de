package topology

import (
	"testing"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/config"
)

func TestNoCaseOutlastsItsClusterUnlessTheUserSaysSo(t *testing.T) {
	for want, change := range map[time.Duration]func(*Env){
		8 * time.Hour:                 func(*Env) {},
		10*time.Hour + 30*time.Minute: func(e *Env) { e.Cases = 3 },
		9*time.Hour + 30*time.Minute:  func(e *Env) { e.Cases, e.Config.Timeouts.Run = 9, 8*time.Hour },
		24 * time.Hour:                func(e *Env) { e.Config.Hive.DeleteAfter = 24 * time.Hour },
		time.Hour:                     func(e *Env) { e.Config.ExpireAfter = time.Hour },
	} {
		env := &Env{Config: config.Defaults(config.TargetLive).Clusters(), Cases: 1}
		change(env)
		earliest := time.Now().Add(want)
		if env.Lifetime() != want || env.Expires().Before(earliest) || env.Expires().Sub(earliest) > 2*time.Minute {
			t.Errorf("it lives %s, until %s; want %s", env.Lifetime(), env.Expires(), want)
		}
	}
}
