#!/bin/bash
set -euo pipefail

if [[ ! -f "${SHARED_DIR}/kubeconfig" ]]; then
  echo "No hub was installed, so the suite made nothing."
  exit 0
fi

if [[ -f "${SHARED_DIR}/proxy-conf.sh" ]]; then
  # shellcheck source=/dev/null
  source "${SHARED_DIR}/proxy-conf.sh"
fi

# The run's id derives from the job's, and the hub has a copy of its ledger.
# An aborted job starts this step while its run still lives, which cleanup refuses with status 2.
until repro cleanup; do
  status=$?
  ((status == 2 && SECONDS < RUN_END_SECONDS)) || exit "${status}"
  sleep 2
done
