apiVersion: v1
kind: List
items: [{"kind": "Pod",
