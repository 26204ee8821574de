apiVersion: v1
kind: Secret
metadata: {name: user-data-3}
stringData:
  value: |
    {"ignition": {"version": "3.2.0", "config": {"merge": [{"source": "https://ignition.lab.invalid/ignition",
     "httpHeaders": [{"name": "Authorization", "value": "Bearer not-a-real-one-3"},
      {"name": "TargetConfigVersionHash", "value": "c3"}]}]}}}
