# The service's defaults: nothing reaches the pods yet, except requests with the header.
apiVersion: rollcall.dev/v1alpha1
kind: ServiceRoute
metadata: {name: web}
spec:
  service: web
  split:
    - {version: vm, percent: 100}
    - {version: pod, percent: 0}
  pins:
    - {header: X-Try, equals: pod, version: pod}
