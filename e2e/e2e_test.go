package e2e_test

import (
	"testing"

	// Without this import in a test file, the ginkgo command takes the folder for plain Go tests.
	_ "github.com/onsi/ginkgo/v2"

	_ "github.com/ocp-repro/ocp-repro/e2e"
	"github.com/ocp-repro/ocp-repro/framework/suite"
)

func TestMain(m *testing.M) { suite.Main(m) }

func TestReproducers(t *testing.T) { suite.Run(t) }
