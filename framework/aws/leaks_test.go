package aws_test

import (
	"context"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/aws"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/awsapi"
)

func TestInventoryHoldsAllOfOneClusterAndNothingOfAnother(t *testing.T) {
	for _, faults := range []awsapi.Faults{{}, {IgnoreFilters: true}} {
		a := newAccount(t, awsapi.Behaviour{})
		a.addCluster("one-b") // Its names start like ours.
		cluster, made := a.addCluster("one")
		a.addCluster("other-one")
		a.SetFaults(faults)

		inventory := a.client.Inventory(t.Context(), cluster)
		a.Expect(inventory.Gaps).To(BeEmpty())
		a.Expect(ids(inventory.Resources, foundID)).To(ConsistOf(ids(made, madeID)))
	}
}

func TestEveryKindCanLeak(t *testing.T) {
	a := newAccount(t, awsapi.Behaviour{})
	cluster, made := a.addCluster("one")
	recorded := a.client.Record(t.Context(), cluster, patience)

	report := a.client.CheckLeaks(t.Context(), cluster, recorded, 0)
	a.Expect(ids(report.With(aws.Leaked), statusID)).To(ConsistOf(ids(made, madeID)))
	a.Expect(report.Err()).To(MatchError(ContainSubstring("control-plane load balancer one-api.elb")))

	a.deleteAll(made)
	report = a.client.CheckLeaks(t.Context(), cluster, recorded, patience)
	a.Expect(report.Err()).To(Succeed())
	a.Expect(report.With(aws.Gone)).To(HaveLen(len(made)))
}

func TestALeakIsFoundByIDAfterNothingTiesItToTheCluster(t *testing.T) {
	a := newAccount(t, awsapi.Behaviour{})
	cluster, made := a.addCluster("one")
	recorded := a.client.Record(t.Context(), cluster, patience)
	a.SetFaults(awsapi.Faults{Keep: []awsapi.Selector{{Kind: aws.TargetGroup, Contains: "one-api"}}})
	a.deleteAll(made)

	a.Expect(a.client.Inventory(t.Context(), cluster).Resources).To(BeEmpty())
	a.Expect(a.client.CheckLeaks(t.Context(), cluster, recorded, 0).Leaks()).
		To(ConsistOf("control-plane target group one-api"))
}

func TestWhatCameAfterTheRecordIsCheckedToo(t *testing.T) {
	a := newAccount(t, awsapi.Behaviour{})
	cluster, made := a.addCluster("one")
	recorded := a.client.Record(t.Context(), cluster, patience)
	late := a.add(awsapi.Resource{Kind: aws.Volume, Tags: map[string]string{aws.OwnerTag("one"): aws.Owned}})
	a.deleteAll(made)

	a.Expect(ids(a.client.CheckLeaks(t.Context(), cluster, recorded, 0).With(aws.Leaked), statusID)).
		To(ConsistOf(late.ID))
}

func TestLagAndSlowDeletionAreNotLeaks(t *testing.T) {
	a := newAccount(t, awsapi.Behaviour{Lag: 300 * time.Millisecond, Transition: 300 * time.Millisecond})
	cluster, made := a.addCluster("one")
	recorded := a.client.Record(t.Context(), cluster, time.Minute)
	a.Expect(recorded.Resources).To(HaveLen(len(made)))

	nat := recorded.Of(aws.NATGateway)[0]
	a.Expect(a.Delete(nat.Kind, nat.ID)).To(Succeed())
	a.Eventually(func() aws.Status { return a.client.Status(t.Context(), nat) }).WithTimeout(time.Minute).
		Should(Equal(aws.Status{Resource: nat, Presence: aws.Present, Detail: "deleting"}))
	a.Eventually(func() []string { a.deleteAll(made); return ids(a.Resources(), madeID) }).WithTimeout(time.Minute).
		ShouldNot(ContainElement(made[len(made)-1].ID))
	a.Expect(a.client.CheckLeaks(t.Context(), cluster, recorded, time.Minute).Err()).To(Succeed())
}

func TestAFailedQueryIsUnknown(t *testing.T) {
	a := newAccount(t, awsapi.Behaviour{})
	cluster, made := a.addCluster("one")
	recorded := a.client.Record(t.Context(), cluster, patience)
	a.deleteAll(made)

	a.SetFaults(awsapi.Faults{ExpiredCredentials: true})
	report := a.client.CheckLeaks(t.Context(), cluster, recorded, 0)
	a.Expect(report.With(aws.Unknown)).To(HaveLen(len(made)))
	a.Expect(report.Err()).To(MatchError(ContainSubstring("ExpiredToken")))

	a.SetFaults(awsapi.Faults{Deny: []string{"GetRole"}})
	report = a.client.CheckLeaks(t.Context(), cluster, recorded, 0)
	a.Expect(report.With(aws.Unknown)).To(HaveEach(HaveField("Kind", aws.Role)))
	a.Expect(report.Doubts()).To(ConsistOf(ContainSubstring("AccessDenied")))
}

func TestAnIncompleteRecordCannotPass(t *testing.T) {
	a := newAccount(t, awsapi.Behaviour{})
	cluster, made := a.addCluster("one")
	cluster.LoadBalancerHosts = append(cluster.LoadBalancerHosts, "elsewhere.example.com")
	recorded := a.client.Record(t.Context(), cluster, 0)
	a.deleteAll(made)

	a.Expect(a.client.CheckLeaks(t.Context(), cluster, recorded, patience).Err()).
		To(MatchError(ContainSubstring("elsewhere.example.com")))
}

func TestAnInterruptedCheckIsNeitherCleanNorALeak(t *testing.T) {
	a := newAccount(t, awsapi.Behaviour{})
	cluster, _ := a.addCluster("one")
	recorded := a.client.Record(t.Context(), cluster, patience)
	for _, limit := range []time.Duration{0, 300 * time.Millisecond} {
		ctx, cancel := context.WithTimeout(t.Context(), limit)
		report := a.client.CheckLeaks(ctx, cluster, recorded, time.Hour)
		cancel()
		a.Expect(report.Leaks()).To(BeEmpty())
		a.Expect(report.Err()).To(HaveOccurred())
	}
}

func TestInstancesSayWhyTheyEnded(t *testing.T) {
	a := newAccount(t, awsapi.Behaviour{})
	a.addCluster("other")
	untagged := a.add(awsapi.Resource{Kind: aws.EC2Instance})
	a.SetFaults(awsapi.Faults{LaunchFailure: "Client.InternalError"})
	failed := a.add(awsapi.Resource{Kind: aws.EC2Instance, Tags: map[string]string{aws.OwnerTag("one"): aws.Owned}})

	instances, err := a.client.Instances(t.Context(), []string{"one"}, []string{untagged.ID, failed.ID, "i-forgotten"})
	a.Expect(err).NotTo(HaveOccurred())
	a.Expect(ids(instances, func(i aws.Instance) string { return i.ID + " " + i.State + " " + i.ReasonCode })).
		To(Equal([]string{untagged.ID + " running ", failed.ID + " terminated Client.InternalError"}))
	a.Expect(slices.IndexFunc(instances, aws.Instance.Ended)).To(Equal(1))
}

func TestSavedInstancesAreRead(t *testing.T) {
	g := NewWithT(t)
	g.Expect(aws.ParseInstances([]byte(`{"Reservations": [{"Instances": [{
		"InstanceId": "i-1", "LaunchTime": "2026-02-02T10:00:00+00:00", "State": {"Code": 48, "Name": "terminated"},
		"StateReason": {"Code": "Server.SpotInstanceTermination", "Message": "reclaimed"}, ` +
		`"Tags": [{"Key": "Name", "Value": "a"}]}]}]}`))).
		To(ConsistOf(And(HaveField("ID", "i-1"), HaveField("State", "terminated"),
			HaveField("ReasonCode", "Server.SpotInstanceTermination"),
			HaveField("Launched", BeTemporally("==", time.Date(2026, 2, 2, 10, 0, 0, 0, time.UTC))))))
	g.Expect(aws.ParseInstances([]byte(`{"Reservations": []}`))).To(BeEmpty())
	g.Expect(aws.ParseInstances([]byte(`{"Vpcs": []}`))).Error().To(MatchError(ContainSubstring("no Reservations")))
	g.Expect(aws.InstanceID("aws:///us-east-1a/i-0abc")).To(Equal("i-0abc"))
	g.Expect(aws.InstanceID("gce://project/zone/i-0abc")).To(BeEmpty())
}
