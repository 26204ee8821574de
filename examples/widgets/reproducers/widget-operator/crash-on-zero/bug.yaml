name: crash-on-zero
title: The operator panics on a Widget of size 0
cause: The operator divides by the size without looking at it.
topology: bare
component: widget-operator
reported: "4.21"
decides: report
cases:
  - name: report
    needs: lab
