apiVersion: agent-install.openshift.io/v1beta1
kind: NMStateConfig
metadata:
  name: host-0
  labels:
    infraenvs.agent-install.openshift.io: cluster-a
spec:
  interfaces:
    - name: eth0
      macAddress: "52:54:00:00:00:00"
  config:
    interfaces:
      - name: eth0
        type: ethernet
        state: up
        ipv4:
          enabled: true
          dhcp: true
