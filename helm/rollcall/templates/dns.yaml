{{- if dig "dns" "enabled" false .Values.AsMap }}
{{- $service := .Values.dns.service | default dict -}}
apiVersion: v1
kind: Service
metadata:
  {{- include "rollcall.metadata" (list . "dns") | nindent 2 }}
  {{- with $service.annotations }}
  annotations: {{ toJson . }}
  {{- end }}
spec:
  type: {{ $service.type | default "ClusterIP" }}
  {{- with $service.clusterIP }}
  clusterIP: {{ quote . }}
  {{- end }}
  selector:
    {{- include "rollcall.selector" (list . "registry") | nindent 4 }}
  ports:
    - {name: dns, port: 53, targetPort: dns, protocol: UDP}
    - {name: dns-tcp, port: 53, targetPort: dns-tcp, protocol: TCP}
{{- end }}
