{{- $counts := dict "registry" .Values.registry.replicas "controller" .Values.controller.replicas
      "etcd" (empty .Values.etcd.external.endpoints | ternary .Values.etcd.members 0) }}
{{- range $component, $values := include "rollcall.gateways" . | fromJson }}
{{- $_ := set $counts $component (include "rollcall.mostGateways" $values) }}
{{- end }}
{{- range $component, $count := $counts }}
{{- if gt (int $count) 1 }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "rollcall.metadata" (list $ $component) | nindent 2 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "rollcall.selector" (list $ $component) | nindent 6 }}
{{- end }}
{{- end }}
