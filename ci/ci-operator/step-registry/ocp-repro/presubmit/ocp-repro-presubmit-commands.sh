#!/bin/bash
set -euo pipefail

# The step starts in Prow's merge of the pull request, and the suite takes the base from PULL_BASE_SHA.
# exec, because bash would keep Prow's signals to itself.
exec repro run --target lab --repo .
