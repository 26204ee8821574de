name: swallowed-error
title: A Widget's note is sometimes never filed
cause: The operator only logs a failed write, and then says that it has seen the Widget.
topology: bare
component: widget-operator
reported: "4.21"
decides: report
cases:
  - name: report
    needs: lab
