# The same file works with kubectl apply and in a routes folder. Compose mounts this folder.
apiVersion: rollcall.dev/v1alpha1
kind: ServiceRoute
metadata:
  name: clients
spec:
  service: client-service
  paths: [/auth/**, /api/**]
---
apiVersion: rollcall.dev/v1alpha1
kind: ServiceRoute
metadata:
  name: sms
spec:
  service: sms-router-service
  paths: [/api/sms/**]
  timeout: 30s
