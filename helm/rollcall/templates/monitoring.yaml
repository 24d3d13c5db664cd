{{- if .Values.monitoring.serviceMonitor }}
{{- range $component, $scheme := dict "registry" (include "rollcall.registryScheme" .) "controller" "http" }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "rollcall.metadata" (list $ $.Values.monitoring.labels $component) | nindent 2 }}
spec:
  selector:
    matchLabels:
      {{- include "rollcall.selector" (list $ $component) | nindent 6 }}
  endpoints:
    - port: http
      path: /actuator/prometheus
      scheme: {{ $scheme }}
      # The Operator gives each target a label named service, which would displace Rollcall's.
      honorLabels: true
      {{- if eq $scheme "https" }}
      # Prometheus calls pods by address, which the certificate does not name. It sends no token.
      tlsConfig: {insecureSkipVerify: true}
      {{- end }}
{{- end }}
{{- end }}
{{- if .Values.monitoring.alertRules }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "rollcall.metadata" (list . .Values.monitoring.labels "alerts") | nindent 2 }}
spec:
  {{- .Files.Get "monitoring/alerts.yaml" | nindent 2 }}
{{- end }}
{{- if .Values.monitoring.grafanaDashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "rollcall.metadata" (list . (dict "grafana_dashboard" "1") "grafana") | nindent 2 }}
data:
  rollcall.json: {{ .Files.Get "monitoring/grafana.json" | quote }}
{{- end }}
