{apiVersion: v1, kind: Secret, metadata: {name: key}, stringData: {id_rsa.pub: ssh-ed25519 AAAA}}
