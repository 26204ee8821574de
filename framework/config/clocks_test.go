package config

import (
	"testing"
	"time"
)

func TestADebuggersEndlessTimeOutsDoNotMakeClustersLiveLonger(t *testing.T) {
	c := Defaults(TargetLive).unlimited()
	if c.ExpireAfter != 8*time.Hour || c.Timeouts.Case < 100*time.Hour || !c.Quick {
		t.Errorf("it expires after %s, a case may take %s, and quick is %t", c.ExpireAfter, c.Timeouts.Case, c.Quick)
	}
}
