{{/* How the registry and the controller reach etcd. */}}
{{- define "rollcall.etcdEndpoints" -}}
{{- $name := print (include "rollcall.name" .) "-etcd" -}}
{{- if .Values.etcd.external.endpoints -}}
{{ join "," .Values.etcd.external.endpoints }}
{{- else if eq (int .Values.etcd.members) 1 -}}
{{/* A Service's address outlives the pod; DNS would give the pod's old one for a while. */ -}}
http://{{ $name }}:2379
{{- else -}}
{{ range $n := until (int .Values.etcd.members) }}{{ if $n }},{{ end }}http://{{ $name }}-{{ $n }}.{{ $name }}-peers:2379{{ end }}
{{- end -}}
{{- end }}

{{- define "rollcall.etcdEnv" -}}
- {name: ROLLCALL_ETCD_ENDPOINTS, value: {{ include "rollcall.etcdEndpoints" . | quote }}}
{{- with .Values.etcd.external }}
{{- if .caSecret }}
- {name: ROLLCALL_ETCD_CA_FILE, value: /etc/rollcall/etcd-ca/ca.crt}
{{- end }}
{{- if .clientCertSecret }}
- {name: ROLLCALL_ETCD_CERT_FILE, value: /etc/rollcall/etcd-client/tls.crt}
- {name: ROLLCALL_ETCD_KEY_FILE, value: /etc/rollcall/etcd-client/tls.key}
{{- end }}
{{- with .credentialsSecret }}
- {name: ROLLCALL_ETCD_USERNAME, valueFrom: {secretKeyRef: {name: {{ quote . }}, key: username}}}
- {name: ROLLCALL_ETCD_PASSWORD, valueFrom: {secretKeyRef: {name: {{ quote . }}, key: password}}}
{{- end }}
{{- end }}
{{- end }}
