{{- if .Values.networkPolicy.enabled -}}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "rollcall.metadata" (list . "gateway") | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "rollcall.selector" (list . "gateway") | nindent 6 }}
  ingress:
    - ports: [{port: 8000}, {port: 8002}, {port: 8443}]
    - ports: [{port: 8001}]
      from:
        - podSelector:
            matchLabels:
              {{- include "rollcall.selector" (list . "controller") | nindent 14 }}
{{- if not .Values.etcd.external.endpoints }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "rollcall.metadata" (list . "etcd") | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "rollcall.selector" (list . "etcd") | nindent 6 }}
  ingress:
    - from:
        {{- range list "registry" "controller" "etcd" }}
        - podSelector:
            matchLabels:
              {{- include "rollcall.selector" (list $ .) | nindent 14 }}
        {{- end }}
{{- end }}
{{- end }}
