#!/bin/bash
set -euo pipefail

if [[ -f "${SHARED_DIR}/proxy-conf.sh" ]]; then
  # shellcheck source=/dev/null
  source "${SHARED_DIR}/proxy-conf.sh"
fi

# The suite reads the domain of the leased account from the profile. The hub's own steps have the same default.
if [[ "${CLUSTER_TYPE:-}" == aws && ! -f "${CLUSTER_PROFILE_DIR}/baseDomain" ]]; then
  export REPRO_BASE_DOMAIN="${REPRO_BASE_DOMAIN:-${BASE_DOMAIN}}"
fi

# exec, because bash would keep Prow's signals to itself.
exec repro run --target live
