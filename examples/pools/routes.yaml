# All that the public pool serves. Callers inside can use the same path.
apiVersion: rollcall.dev/v1alpha1
kind: ServiceRoute
metadata:
  name: public-policies
spec:
  service: policy-service
  paths: [/policies]
  stripPrefix: true
  pools: [public, default]
