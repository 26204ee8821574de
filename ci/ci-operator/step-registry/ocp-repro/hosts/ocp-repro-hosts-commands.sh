#!/bin/bash
set -euo pipefail

# Gives IP and SSHOPTS, which reach the machine that dev-scripts runs on.
# shellcheck source=/dev/null
source "${SHARED_DIR}/packet-conf.sh"
remote() { ssh "${SSHOPTS[@]}" "root@${IP}" -- "$1"; }

inventory='{hosts: map({name, mac: .ports[0].address, bmc: (.driver_info | {address, username, password, insecure: true})})}'
remote "jq '${inventory}' '${EXTRA_BAREMETALHOSTS_FILE}'" >"${SHARED_DIR}/repro-inventory.json"

# The hosted API servers are node ports of the hub, so every name in the domain can lead to one of its workers.
domain=ocp-repro.test
address="$(remote "oc get nodes -l node-role.kubernetes.io/worker -o jsonpath='{.items[0].status.addresses[?(@.type==\"InternalIP\")].address}'")"
remote "echo 'address=/${domain}/${address}' >/etc/NetworkManager/dnsmasq.d/ocp-repro.conf && systemctl reload NetworkManager"

# The suite reaches them through the machine's proxy, which lets only the hub's own names and ports through.
remote "sed -i -e '1i acl hosted dst ${address}' -e '1i http_access allow hosted' squid.conf && podman restart external-squid"

cat >"${SHARED_DIR}/repro.yaml" <<EOF
baseDomain: ${domain}
agent:
  inventory: repro-inventory.json
  hubAddress: "${address}"
  wipeHosts: true
EOF
