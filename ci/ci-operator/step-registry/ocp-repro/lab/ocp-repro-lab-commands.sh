#!/bin/bash
set -euo pipefail

# exec, because bash would keep Prow's signals to itself.
exec repro run --target lab --no-rehearsals
