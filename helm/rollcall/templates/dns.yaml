{{- /* The pods do not list these ports: a patch that adds two of one number drops the second. */}}
{{- if .Values.dns.enabled }}
{{- include "rollcall.service" (list . "dns") }}
    - {name: dns, port: 53, targetPort: 8600, protocol: UDP}
    - {name: dns-tcp, port: 53, targetPort: 8600, protocol: TCP}
{{- end }}
