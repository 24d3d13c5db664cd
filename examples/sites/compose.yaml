# Makes the setup of compose.yaml one of several sites:
#   SITE_TLS=certificates/east PEER_URL=https://west.example.com:8444 docker compose -f compose.yaml -f examples/sites/compose.yaml up
x-certificates: &certificates
  type: bind
  source: ${SITE_TLS:?the folder with ca.crt, tls.crt and tls.key}
  target: /etc/rollcall/peers
  read_only: true

services:
  controller:
    environment:
      ROLLCALL_PEER_TLS_DIR: /etc/rollcall/peers
      ROLLCALL_EXPORTS: policy-service
      ROLLCALL_PEERS_OTHER_URL: ${PEER_URL:?the other site's port for peers}
      ROLLCALL_PEERS_OTHER_SERVICES: policy-service
    volumes: [*certificates]

  gateway:
    environment:
      ROLLCALL_PEER_TLS_DIR: /etc/rollcall/peers
      GATEWAY_PEER_LISTEN: "8444"
    volumes: [*certificates]
    # It admits only peers, so it is published beyond loopback.
    ports: ["${PEER_LISTEN:-8444}:8444"]
