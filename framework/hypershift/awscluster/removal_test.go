package awscluster

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/ocp-repro/ocp-repro/framework/aws"
	"github.com/ocp-repro/ocp-repro/framework/hypershift"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/awsapi"
)

// undo works from the ledger, as a later cleanup does.
func (a *account) undo(cluster *Cluster) error {
	entry, err := cluster.entry()
	a.Expect(err).To(Succeed())
	return Undo(a.t.Context(), a.env.Config.Sweep(), a.env.Hub, entry)
}

func TestAnAddressThatTheCLIDidNotLiveToTagIsFound(t *testing.T) {
	a := newAccount(t, "")
	cluster, err := a.preflight()
	a.Expect(err).To(Succeed())
	address, others := a.add(awsapi.Resource{Kind: aws.ElasticIP}), a.add(awsapi.Resource{Kind: aws.ElasticIP})
	a.playCLI(`echo '{"msg":"Created elastic IP for NAT gateway","id":"` + address + `"}'; exit 1`)
	a.Expect(cluster.Create(t.Context(), nil)).NotTo(Succeed())

	a.playCLI("true")
	a.Expect(a.undo(cluster)).To(MatchError(And(ContainSubstring(address), Not(ContainSubstring(others)))))
	a.Expect(a.Resources()).To(ContainElements(
		And(HaveField("ID", address), HaveField("Tags", HaveKey(aws.OwnerTag(cluster.InfraID())))),
		And(HaveField("ID", others), HaveField("Tags", BeEmpty()))))
	a.Expect(a.Delete(aws.ElasticIP, address)).To(Succeed())
	a.Expect(a.undo(cluster)).To(Succeed())
}

func TestEtcdsVolumeIsCheckedAfterItsRecordOnTheHubHasGone(t *testing.T) {
	a := newAccount(t, "")
	cluster, err := a.preflight()
	a.Expect(err).To(Succeed())
	a.playCLI("true")
	a.Expect(cluster.Create(t.Context(), nil)).To(Succeed())
	claimedIn := func(namespace string) *corev1.PersistentVolume {
		volume := &corev1.PersistentVolume{}
		volume.Name = a.add(awsapi.Resource{Kind: aws.Volume})
		volume.Spec.ClaimRef = &corev1.ObjectReference{Namespace: namespace, Name: "data-etcd-0"}
		volume.Spec.CSI = &corev1.CSIPersistentVolumeSource{Driver: "ebs.csi.aws.com", VolumeHandle: volume.Name}
		a.Expect(a.env.Hub.Unrecorded.Create(t.Context(), volume)).To(Succeed())
		return volume
	}
	ours, others := claimedIn(hypershift.ControlPlaneNamespace(cluster.HostedCluster())), claimedIn("other")

	a.Expect(a.undo(cluster)).To(MatchError(And(ContainSubstring(ours.Name), Not(ContainSubstring(others.Name)))))
	a.Expect(a.env.Hub.Unrecorded.Delete(t.Context(), ours)).To(Succeed())
	a.Expect(a.undo(cluster)).To(MatchError(ContainSubstring(ours.Name)))
	a.Expect(a.Delete(aws.Volume, ours.Name)).To(Succeed())
	a.Expect(a.undo(cluster)).To(Succeed())
}

func TestAClusterIsRemovedOnlyFromItsOwnAccount(t *testing.T) {
	a := newAccount(t, "")
	cluster, err := a.preflight()
	a.Expect(err).To(Succeed())
	a.Expect(cluster.account).To(Equal(awsapi.AccountID))
	a.playCLI("true")
	cluster.account = "999999999999"
	a.Expect(cluster.Create(t.Context(), nil)).To(Succeed())
	a.Expect(a.undo(cluster)).To(MatchError(ContainSubstring("job is in another AWS account")))
}
