# What each step of a job depends on. For a borrowed step, this is from its definition and script in openshift/release.
#
#   needs         variables with no default, or one that does not work here
#   takes         other variables that it declares, of those that these jobs set
#   images        base images that it runs in
#   capabilities  what its job must ask of the build farm
#   gives, wants  what it leaves for later steps, and what an earlier one must have left
ipi-install-rbac: {gives: [pull-access]}
ipi-aws-pre: {takes: [COMPUTE_NODE_REPLICAS, COMPUTE_NODE_TYPE, ZONES_COUNT], gives: [pull-access, hub, storage]}
ipi-aws-post: {wants: [hub]}
baremetalds-ofcir-pre:
  needs: [CLUSTERTYPE, DEVSCRIPTS_CONFIG]
  images: [dev-scripts]
  capabilities: [intranet]
  gives: [pull-access, hub, dev-scripts]
baremetalds-ofcir-post: {images: [dev-scripts], wants: [dev-scripts]}

lvms-catalogsource: {wants: [hub], gives: [lvm-catalog]}
operatorhub-subscribe-lvm-operator:
  needs: [LVM_OPERATOR_SUB_CHANNEL, LVM_OPERATOR_SUB_SOURCE]
  wants: [lvm-catalog]
  gives: [lvm-operator]
hypershift-mce-agent-lvm: {images: [dev-scripts], wants: [dev-scripts, lvm-operator], gives: [storage]}

hypershift-mce-install: {needs: [MCE_VERSION], images: [upi-installer], wants: [hub], gives: [mce]}
hypershift-mce-conf-os-images: {images: [assisted-service-scripts], gives: [os-images]}
hypershift-mce-agent-create-agentserviceconfig: {images: [dev-scripts], wants: [mce, os-images, storage]}
hypershift-kubevirt-install: {takes: [CNV_SUBSCRIPTION_SOURCE], images: [upi-installer], wants: [hub]}
hypershift-install: {images: [hypershift-operator], wants: [hub]}

# This project's own. Their variables and images are read from their definitions.
ocp-repro-lab: {needs: [REPRO_MCE], capabilities: [nested-podman], wants: [pull-access]}
ocp-repro-presubmit: {needs: [REPRO_BUILD], capabilities: [nested-podman]}
ocp-repro-run: {needs: [REPRO_FOCUS], wants: [hub, pull-access]}
ocp-repro-cleanup: {wants: [hub]}
ocp-repro-bucket: {wants: [mce]}
ocp-repro-hosts: {wants: [dev-scripts]}
