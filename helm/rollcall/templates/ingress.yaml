{{- $ingress := .Values.registry.ingress | default dict }}
{{- if $ingress.enabled -}}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "rollcall.metadata" (list . "registry") | nindent 2 }}
  {{- with $ingress.annotations }}
  annotations: {{ include "rollcall.texts" . }}
  {{- end }}
spec:
  {{- with $ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with $ingress.tls }}
  tls: {{ toJson . }}
  {{- end }}
  rules:
    {{- if not $ingress.hosts }}{{ fail "registry.ingress.hosts must name a host, such as rollcall.example.com" }}{{ end }}
    {{- range $ingress.hosts }}
    - host: {{ trim . | lower | quote }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: {{ include "rollcall.name" $ }}-registry, port: {name: http}}
    {{- end }}
{{- end }}
