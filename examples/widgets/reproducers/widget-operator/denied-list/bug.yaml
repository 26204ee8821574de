name: denied-list
title: The operator lists Secrets, which its role does not allow
cause: The operator lists the Secrets, and its role lets it only get one.
topology: bare
component: widget-operator
reported: "4.21"
decides: report
cases:
  - name: report
    needs: lab
