# The chart's default install, for kubectl apply -k. docs/kubernetes.md has the steps.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - rollcall.yaml
