#!/bin/bash
set -euo pipefail

# hypershift-mce-install names a bucket of another account, in which the leak check could not look.
export AWS_SHARED_CREDENTIALS_FILE="${CLUSTER_PROFILE_DIR}/.awscred" AWS_DEFAULT_REGION="${OIDC_BUCKET_REGION}"
# The operator runs in the hub, where the step's role cannot be assumed, so this checks the key that it will get.
if ! account="$(aws sts get-caller-identity --query Account --output text)"; then
  echo "ERROR: the HyperShift operator needs a lasting key, and the one in the profile's .awscred does not work."
  exit 1
fi
bucket="${OIDC_BUCKET_PREFIX}${account}"
if ! aws s3api head-bucket --bucket "${bucket}" >/dev/null; then
  echo "ERROR: the leased account needs an OIDC bucket, named ${OIDC_BUCKET_PREFIX} and the account's number."
  exit 1
fi

# MCE looks at the Secret every two minutes, and installs the operator again when it has changed.
oc set data --namespace local-cluster secret/hypershift-operator-oidc-provider-s3-credentials \
  --from-file=credentials="${AWS_SHARED_CREDENTIALS_FILE}" \
  --from-literal=bucket="${bucket}" --from-literal=region="${OIDC_BUCKET_REGION}"
oc wait --namespace kube-public configmap/oidc-storage-provider-s3-config \
  --for=jsonpath='{.data.name}'="${bucket}" --timeout=10m
oc rollout status --namespace hypershift deployment/operator --timeout=10m
