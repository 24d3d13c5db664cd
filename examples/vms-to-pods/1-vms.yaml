# The service as it runs today. Put your machines' addresses here.
apiVersion: rollcall.dev/v1alpha1
kind: StaticService
metadata: {name: web}
spec:
  instances:
    - {id: vm-1, host: 192.0.2.11, port: 8080, version: vm, healthCheck: {path: /}}
    - {id: vm-2, host: 192.0.2.12, port: 8080, version: vm, healthCheck: {path: /}}
