package repro_test

import (
	"testing"

	"github.com/ocp-repro/ocp-repro/e2e"
)

func TestMain(m *testing.M) { e2e.Main(m) }

func TestReproducers(t *testing.T) { e2e.Run(t) }
