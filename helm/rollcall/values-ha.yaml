# Survives the loss of any one node: helm install rollcall helm/rollcall -f helm/rollcall/values-ha.yaml
etcd:
  members: 3
registry:
  replicas: 3
gateway:
  replicas: 3
