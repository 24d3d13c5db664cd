{{- if .Values.dns.enabled }}
{{- include "rollcall.service" (list . "dns") }}
    - {name: dns, port: 53, targetPort: 8600, protocol: UDP}
    - {name: dns-tcp, port: 53, targetPort: dns-tcp, protocol: TCP}
{{- end }}
