name: aws-lifecycle
title: A hosted cluster on AWS starts completely, and goes without leaving anything
topology: hypershift-aws
jiraComponent: HyperShift
guard: true
reported: 5.0.0-rc.7
decides: report
cases:
  - name: report
