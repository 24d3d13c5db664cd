{{- range $component, $values := include "rollcall.gateways" . | fromJson }}
{{- $autoscaling := $values.autoscaling | default dict }}
{{- if $autoscaling.enabled }}
{{- $least := $autoscaling.minReplicas | default 2 | int }}
{{- $most := include "rollcall.mostGateways" $values | int }}
{{- if gt $least $most }}{{ fail (printf "%s: autoscaling.minReplicas is %d, which is more than maxReplicas, %d" $component $least $most) }}{{ end }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  {{- include "rollcall.metadata" (list $ $component) | nindent 2 }}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: {{ include "rollcall.name" $ }}-{{ $component }}}
  minReplicas: {{ $least }}
  maxReplicas: {{ $most }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: {{ $autoscaling.targetCPUUtilizationPercentage | default 70 }}}
  {{- with $autoscaling.behavior }}
  behavior: {{ toJson . }}
  {{- end }}
{{- end }}
{{- end }}
