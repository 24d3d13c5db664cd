{{- if .Values.monitoring.serviceMonitor }}
{{- range $component, $scheme := dict "registry" (include "rollcall.registryScheme" .) "controller" "http" }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "rollcall.metadata" (list $ $component) | nindent 2 }}
    {{- with $.Values.monitoring.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  selector:
    matchLabels:
      {{- include "rollcall.selector" (list $ $component) | nindent 6 }}
  endpoints:
    - port: http
      path: /actuator/prometheus
      scheme: {{ $scheme }}
      {{- if eq $scheme "https" }}
      # Prometheus calls pods by address, which the certificate does not name. It sends no token.
      tlsConfig: {insecureSkipVerify: true}
      {{- end }}
{{- end }}
{{- end }}
