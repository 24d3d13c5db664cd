apiVersion: rollcall.dev/v1alpha1
kind: ServiceRoute
metadata: {name: pay}
spec:
  service: pay
  hosts: [shop.test]
  paths: &paths [/pay/**, /v1]
  stripPrefix: true
  timeout: 500ms
  maxBodySize: 10Mi
  balance: LeastConnections
  preferZone: east
  split:
    - {version: v1, percent: 90}
    - {version: "1.10", percent: 10}
---
{apiVersion: rollcall.dev/v1alpha1, kind: ServiceRoute, metadata: {name: b}, spec: {service: b, paths: /}}
