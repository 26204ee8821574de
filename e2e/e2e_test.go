package e2e_test

import (
	"testing"

	_ "github.com/ocp-repro/ocp-repro/e2e"
	"github.com/ocp-repro/ocp-repro/framework/suite"
)

func TestMain(m *testing.M) { suite.Main(m) }

func TestReproducers(t *testing.T) { suite.Run(t) }
