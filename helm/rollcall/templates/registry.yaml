{{- $part := list . "registry" }}
{{- include "rollcall.service" $part }}
---
# Every ServiceAccount may read the keys that sign tokens, with no Role.
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "rollcall.metadata" $part | nindent 2 }}
---
{{ include "rollcall.workload" $part }}

{{- define "rollcall.registry.own" -}}
{{- $dns := .Values.dns | default dict }}
{{- $secrets := dict "etcd-ca" .Values.etcd.external.caSecret "etcd-client" .Values.etcd.external.clientCertSecret
      "etcd" (include "rollcall.etcdSecret" .)
      "tls" .Values.registry.tls.secretName "tokens" (ternary (include "rollcall.tokens" .) "" .Values.auth.enabled) }}
container:
  name: registry
  ports:
    - {name: http, containerPort: 8761}
    {{- if $dns.enabled }}
    # Patches by kubectl and Helm 3 tell ports apart by number alone. So TCP has a number of its own, and
    # UDP's 8600 is not listed: the patch from release 0.2.0, which listed it twice, would remove it.
    - {name: dns-tcp, containerPort: 8601, protocol: TCP}
    {{- end }}
  env:
    {{- if $dns.enabled }}
    - {name: ROLLCALL_DNS_PORT, value: "8600"}
    - {name: ROLLCALL_DNS_TCP_PORT, value: "8601"}
    - {name: ROLLCALL_DNS_ZONE, value: {{ $dns.zone | default "rollcall.internal" | quote }}}
    - {name: ROLLCALL_DNS_TTL, value: {{ $dns.ttl | default 0 | quote }}}
    {{- end }}
    {{- include "rollcall.etcdEnv" . | nindent 4 }}
    - {name: ROLLCALL_GUARD_MAX_HOLD, value: {{ .Values.guard.maxHold | quote }}}
    {{- if .Values.auth.enabled }}
    - {name: ROLLCALL_SECURITY_TOKENS, value: /etc/rollcall/tokens}
    - {name: ROLLCALL_SECURITY_CLUSTER_URL, value: "https://kubernetes.default.svc"}
    {{- else }}
    - {name: ROLLCALL_SECURITY_OPEN, value: "true"}
    {{- end }}
    {{- with include "rollcall.admissionEnv" . | trim }}{{ nindent 4 . }}{{ end }}
    {{- with .Values.registry.eurekaBridgeUrl }}
    - {name: ROLLCALL_EUREKA_BRIDGE_URL, value: {{ quote . }}}
    {{- end }}
    {{- if .Values.registry.tls.secretName }}
    - {name: SERVER_SSL_BUNDLE, value: api}
    - {name: SPRING_SSL_BUNDLE_PEM_API_KEYSTORE_CERTIFICATE, value: /etc/rollcall/tls/tls.crt}
    - {name: SPRING_SSL_BUNDLE_PEM_API_KEYSTORE_PRIVATEKEY, value: /etc/rollcall/tls/tls.key}
    - {name: SPRING_SSL_BUNDLE_PEM_API_RELOADONUPDATE, value: "true"}
    {{- end }}
  {{- include "rollcall.probes" (include "rollcall.registryScheme" . | upper) | nindent 2 }}
  lifecycle:
    # Kubernetes does not say when every node has taken this pod out of the Service.
    preStop: {exec: {command: [sleep, "3"]}}
  volumeMounts:
    {{- include "rollcall.mounts" $secrets | nindent 4 }}
pod:
  serviceAccountName: {{ include "rollcall.name" . }}-registry
  {{- if or (include "rollcall.makesEtcdCertificate" .) (include "rollcall.makesTokens" .) }}
  initContainers:
  {{- end }}
  {{- if include "rollcall.makesEtcdCertificate" . }}
    - name: etcd-certificate
      {{- include "rollcall.container" (list . "registry") | nindent 6 }}
      command: {{ include "rollcall.java" "dev.rollcall.api.secrets.CertificateFiller" }}
      # It names three members, so that it outlasts a move from one.
      args: {{ concat (list $secrets.etcd "/etc/rollcall/etcd" (print (include "rollcall.name" .) "-etcd")) (include "rollcall.etcdHosts" (list . 3) | splitList " ") | toJson }}
      volumeMounts:
        {{- include "rollcall.mounts" (pick $secrets "etcd") | nindent 8 }}
  {{- end }}
  {{- if include "rollcall.makesTokens" . }}
    - name: tokens
      {{- include "rollcall.container" (list . "registry") | nindent 6 }}
      command: {{ include "rollcall.java" "dev.rollcall.api.secrets.TokenFiller" }}
      args: {{ concat (list (include "rollcall.tokens" .) "/etc/rollcall/tokens") (include "rollcall.scopes" . | splitList " ") | toJson }}
      volumeMounts:
        {{- include "rollcall.mounts" (pick $secrets "tokens") | nindent 8 }}
  {{- end }}
  volumes:
    {{- include "rollcall.volumes" $secrets | nindent 4 }}
{{- end }}
