name: worker-loop
title: Hosted clusters on AWS whose workers never join are triaged to the right cause, and recover
topology: hypershift-aws
jiraComponent: HyperShift
guard: true
reported: "4.20"
decides: report
cases:
  # First, because its trigger is the way in which the shared cluster is created.
  - name: apiserver-pending
  - name: report
  - name: management-node-lost
