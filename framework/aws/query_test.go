package aws_test

import (
	"errors"
	"testing"

	"github.com/aws/smithy-go"

	"github.com/ocp-repro/ocp-repro/framework/aws"
)

func TestOnlyItsOwnNotFoundProvesAResourceGone(t *testing.T) {
	for code, gone := range map[string]bool{
		"InvalidDhcpOptionID.NotFound": true, "InvalidDhcpOptionsID.NotFound": true, "InvalidVpcID.NotFound": false,
		"AuthFailure": false, "": false,
	} {
		if aws.IsNotFound(aws.DHCPOptions, &smithy.GenericAPIError{Code: code}) != gone {
			t.Errorf("%q: want gone to be %t", code, gone)
		}
	}
	if aws.IsNotFound(aws.DHCPOptions, errors.New("connection refused")) {
		t.Error("no answer passed for proof")
	}
}
