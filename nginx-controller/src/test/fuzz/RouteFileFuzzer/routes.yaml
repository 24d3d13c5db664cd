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
  retry: {tries: 2, statuses: [502, 503], onTimeout: true}
  rateLimit: {perSecond: 100, burst: 200, header: X-Api-Key}
  cors: {origins: [https://app.example.com], credentials: true}
  auth: {service: login, path: /check, responseHeaders: [X-User]}
  split:
    - {version: v1, percent: 90}
    - {version: "1.10", percent: 10}
---
{apiVersion: rollcall.dev/v1alpha1, kind: ServiceRoute, metadata: {name: b}, spec: {service: b, paths: /}}
