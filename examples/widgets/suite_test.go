package main

import (
	"testing"

	// Without this import in a test file, the ginkgo command takes the folder for plain Go tests.
	_ "github.com/onsi/ginkgo/v2"
	// As in any operator's tests. It defines a -kubeconfig flag of its own.
	_ "sigs.k8s.io/controller-runtime/pkg/client/config"

	"github.com/ocp-repro/ocp-repro/framework/suite"
)

func TestMain(m *testing.M) { suite.Main(m) }

func TestReproducers(t *testing.T) { suite.Run(t) }
