name: hot-loop
title: The operator rewrites a timed Widget's status for ever
cause: The operator writes the time on every pass, and each write brings another pass.
topology: bare
component: widget-operator
reported: "4.21"
decides: report
cases:
  - name: report
    needs: lab
