package main

import (
	"testing"

	// As in any operator's tests. It defines a -kubeconfig flag of its own.
	_ "sigs.k8s.io/controller-runtime/pkg/client/config"

	"github.com/ocp-repro/ocp-repro/framework/suite"
)

func TestMain(m *testing.M) { suite.Main(m) }

func TestReproducers(t *testing.T) { suite.Run(t) }
