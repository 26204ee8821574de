{{range list "workers-a" "workers-b" "control-a" "control-b"}}
---
apiVersion: v1
kind: Pod
metadata: {name: on-{{.}}}
spec: {nodeName: {{.}}, containers: [{name: app, image: app, resources: {requests: {cpu: "3"}}}]}
status: {phase: Running}
{{end}}
