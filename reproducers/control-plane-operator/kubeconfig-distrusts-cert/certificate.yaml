# The operator copies this text, and does not parse it.
apiVersion: v1
kind: Secret
metadata: {name: custom}
stringData: {tls.crt: the custom chain, tls.key: none}
