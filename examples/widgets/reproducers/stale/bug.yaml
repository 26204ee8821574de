name: stale-colour
title: A Widget's status keeps its first colour
topology: bare
component: widget-operator
reported: "4.21"
decides: report
cases:
  - name: report
    needs: lab
