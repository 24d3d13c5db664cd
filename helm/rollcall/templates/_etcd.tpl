{{/* The scheme of the chart's own etcd. It is https also with reused values that lack etcd.tls. */}}
{{- define "rollcall.etcdScheme" -}}
{{ eq (toString .Values.etcd.tls) "false" | ternary "http" "https" }}
{{- end }}

{{/* The Secret with its certificate, if it needs one. Of several members, one may have TLS on before another. */}}
{{- define "rollcall.etcdSecret" -}}
{{- if and (not .Values.etcd.external.endpoints) (or (eq (include "rollcall.etcdScheme" .) "https") (gt (int .Values.etcd.members) 1)) -}}
{{ .Values.etcd.existingSecret | default (print (include "rollcall.name" .) "-etcd-tls") }}
{{- end }}
{{- end }}

{{- define "rollcall.makesEtcdCertificate" -}}
{{ if and (include "rollcall.etcdSecret" .) (not .Values.etcd.existingSecret) }}true{{ end }}
{{- end }}

{{/* A volume that names its keys holds the pod back until the Secret has been filled. */}}
{{- define "rollcall.etcdVolume" -}}
- name: etcd
  secret:
    secretName: {{ include "rollcall.etcdSecret" . | quote }}
    items: [{key: ca.crt, path: ca.crt}, {key: tls.crt, path: tls.crt}, {key: tls.key, path: tls.key}]
{{- end }}

{{/* Takes (list $ COUNT), and gives that many members' hosts, with spaces between. */}}
{{- define "rollcall.etcdHosts" -}}
{{- $name := print (include "rollcall.name" (first .)) "-etcd" -}}
{{ range $n := until (int (last .)) }}{{ if $n }} {{ end }}{{ $name }}-{{ $n }}.{{ $name }}-peers{{ end }}
{{- end }}

{{/* How the registry and the controller reach etcd. */}}
{{- define "rollcall.etcdEndpoints" -}}
{{- $scheme := include "rollcall.etcdScheme" . -}}
{{- if .Values.etcd.external.endpoints -}}
{{ join "," .Values.etcd.external.endpoints }}
{{- else if eq (int .Values.etcd.members) 1 -}}
{{/* A Service's address outlives the pod; DNS would give the pod's old one for a while. */ -}}
{{ $scheme }}://{{ include "rollcall.name" . }}-etcd:2379
{{- else -}}
{{ range $n, $host := include "rollcall.etcdHosts" (list . .Values.etcd.members) | splitList " " }}{{ if $n }},{{ end }}{{ $scheme }}://{{ $host }}:2379{{ end }}
{{- end -}}
{{- end }}

{{- define "rollcall.etcdEnv" -}}
- {name: ROLLCALL_ETCD_ENDPOINTS, value: {{ include "rollcall.etcdEndpoints" . | quote }}}
{{- if include "rollcall.etcdSecret" . }}
- {name: ROLLCALL_ETCD_CA_FILE, value: /etc/rollcall/etcd/ca.crt}
- {name: ROLLCALL_ETCD_CERT_FILE, value: /etc/rollcall/etcd/tls.crt}
- {name: ROLLCALL_ETCD_KEY_FILE, value: /etc/rollcall/etcd/tls.key}
{{- else }}
{{- with .Values.etcd.external }}
{{- if .caSecret }}
- {name: ROLLCALL_ETCD_CA_FILE, value: /etc/rollcall/etcd-ca/ca.crt}
{{- end }}
{{- if .clientCertSecret }}
- {name: ROLLCALL_ETCD_CERT_FILE, value: /etc/rollcall/etcd-client/tls.crt}
- {name: ROLLCALL_ETCD_KEY_FILE, value: /etc/rollcall/etcd-client/tls.key}
{{- end }}
{{- end }}
{{- end }}
{{- with .Values.etcd.external.credentialsSecret }}
- {name: ROLLCALL_ETCD_USERNAME, valueFrom: {secretKeyRef: {name: {{ quote . }}, key: username}}}
- {name: ROLLCALL_ETCD_PASSWORD, valueFrom: {secretKeyRef: {name: {{ quote . }}, key: password}}}
{{- end }}
{{- end }}

{{/* Refuses the changes to a running etcd that would lose instances. */}}
{{- define "rollcall.checkEtcdChange" -}}
{{- $name := include "rollcall.name" . }}
{{- with lookup "apps/v1" "StatefulSet" .Release.Namespace (print $name "-etcd") }}
{{- if and .spec.replicas (ne (int .spec.replicas) (int $.Values.etcd.members)) }}
{{- fail (printf "etcd.members cannot change from %d to %d; docs/operations.md says how to move to a new etcd" (int .spec.replicas) (int $.Values.etcd.members)) }}
{{- end }}
{{- if and (eq (include "rollcall.etcdScheme" $) "https") (toJson .spec.template | contains "--listen-client-urls=http://") }}
{{- range list "registry" "controller" }}
{{- with lookup "apps/v1" "Deployment" $.Release.Namespace (print $name "-" .) }}
{{- $old := dig "metadata" "labels" "app.kubernetes.io/version" "" . | regexMatch "^0[.][12][.]" }}
{{- if or $old (lt (dig "status" "updatedReplicas" 0 . | int) (dig "status" "replicas" 0 . | int)) }}
{{- fail "etcd cannot turn TLS on while earlier pods of Rollcall run. Upgrade with --set etcd.tls=false --wait first, and then with --set etcd.tls=true; see CHANGELOG.md" }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
