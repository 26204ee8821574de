apiVersion: v1
kind: ConfigMap
metadata: {name: notes}
---
apiVersion: example.com/v1
kind: Widget
metadata: {name: demo}
spec: {size: 4}
