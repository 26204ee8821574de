name: stale-colour
title: A Widget's status keeps its first colour
cause: The operator copies the colour only while the status has none.
topology: bare
component: widget-operator
reported: "4.21"
decides: report
cases:
  - name: report
    needs: lab
