# For OpenShift, which assigns user ids itself and refuses a pod that names others.
registry: &assigned
  podSecurityContext: {runAsUser: null, runAsGroup: null, fsGroup: null}
controller: *assigned
gateway: *assigned
etcd: *assigned
demo: *assigned
