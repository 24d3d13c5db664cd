# The route of scripts/demo-canary. With `canary: {}`, each step would last a minute.
apiVersion: rollcall.dev/v1alpha1
kind: ServiceRoute
metadata: {name: demo-canary}
spec:
  service: shop
  canary: {interval: 8s}
