#!/bin/bash
set -euo pipefail

# Each component that no payload has comes from the job's image of it, unless another build is named.
named="${MULTISTAGE_PARAM_OVERRIDE_REPRO_COMPONENT:-${REPRO_COMPONENT}}"
components=(${named:+--component "${named}"})
for variable in "${!IMAGE_OF_@}"; do
  # The job has no image of this one.
  [[ "${!variable}" != "${NO_IMAGE}" ]] || continue
  name="$(tr 'A-Z_' 'a-z-' <<<"${variable#IMAGE_OF_}")"
  [[ ",${named// /}" == *",${name}="* ]] || components+=(--component "${name}=${!variable}")
done

# exec, because bash would keep Prow's signals to itself.
exec repro run --target lab --no-rehearsals --require-real --fetch-sources "${components[@]}"
