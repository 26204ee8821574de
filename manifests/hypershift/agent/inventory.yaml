# An example of the file that agent.inventory names. A dry run uses it when there is no other.
hosts:
  - name: host-0
    mac: "52:54:00:00:00:00"
    bmc: {address: "redfish-virtualmedia://192.0.2.10/redfish/v1/Systems/1", username: admin, password: example, insecure: true}
    disk: /dev/sda
    network: {address: 192.0.2.20/24, gateway: 192.0.2.254, dns: 192.0.2.53}
  - name: host-1
    mac: "52:54:00:00:00:01"
    bmc: {address: "redfish-virtualmedia://192.0.2.11/redfish/v1/Systems/1", username: admin, password: example}
  - name: host-2
    mac: "52:54:00:00:00:02"
    bmc: {address: "redfish-virtualmedia://192.0.2.12/redfish/v1/Systems/1", username: admin, password: example}
  - name: host-3
    mac: "52:54:00:00:00:03"
    bmc: {address: "redfish-virtualmedia://192.0.2.13/redfish/v1/Systems/1", username: admin, password: example}
