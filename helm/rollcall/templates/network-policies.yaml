{{- if .Values.networkPolicy.enabled }}
{{- range $component, $_ := include "rollcall.gateways" . | fromJson }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "rollcall.metadata" (list $ $component) | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "rollcall.selector" (list $ $component) | nindent 6 }}
  ingress:
    - ports: [{port: 8000}, {port: 8002}, {port: 8443}, {port: 8444}]
    - ports: [{port: 8001}]
      from:
        - podSelector:
            matchLabels:
              {{- include "rollcall.selector" (list $ "controller") | nindent 14 }}
{{- end }}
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
