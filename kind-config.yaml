# Maps the node ports that scripts/install-local asks for to loopback.
kind: Cluster
apiVersion: kind.x-k8s.io/v1alpha4
name: rollcall
nodes:
  - role: control-plane
    extraPortMappings:
      - {containerPort: 30761, hostPort: 8761, listenAddress: 127.0.0.1}
      - {containerPort: 30800, hostPort: 8000, listenAddress: 127.0.0.1}
