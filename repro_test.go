package repro_test

import (
	"testing"

	// Without this import in a test file, the ginkgo command takes the folder for plain Go tests and passes none of its flags.
	_ "github.com/onsi/ginkgo/v2"

	"github.com/ocp-repro/ocp-repro/e2e"
)

func TestMain(m *testing.M) { e2e.Main(m) }

func TestReproducers(t *testing.T) { e2e.Run(t) }
