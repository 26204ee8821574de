name: lost-update
title: Filing a note sometimes removes another
cause: The operator writes back what it read, without the version that would show a conflict.
topology: bare
component: widget-operator
reported: "4.21"
decides: report
cases:
  - name: report
    needs: lab
