{{- $part := list . "registry" }}
{{- $dns := .Values.dns | default dict }}
{{- $secrets := dict "etcd-ca" .Values.etcd.external.caSecret "etcd-client" .Values.etcd.external.clientCertSecret
      "tls" .Values.registry.tls.secretName "tokens" (ternary (include "rollcall.tokens" .) "" .Values.auth.enabled) }}
{{- include "rollcall.service" $part }}
---
# It has no Role: every ServiceAccount may read the keys that sign tokens.
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "rollcall.metadata" $part | nindent 2 }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "rollcall.metadata" $part | nindent 2 }}
spec:
  {{- include "rollcall.deployment" $part | nindent 2 }}
    spec:
      {{- include "rollcall.pod" $part | nindent 6 }}
      serviceAccountName: {{ include "rollcall.name" . }}-registry
      containers:
        - name: registry
          {{- include "rollcall.container" $part | nindent 10 }}
          ports:
            - {name: http, containerPort: 8761}
            {{- if $dns.enabled }}
            - {name: dns, containerPort: 8600, protocol: UDP}
            - {name: dns-tcp, containerPort: 8600, protocol: TCP}
            {{- end }}
          env:
            {{- if $dns.enabled }}
            - {name: ROLLCALL_DNS_PORT, value: "8600"}
            - {name: ROLLCALL_DNS_ZONE, value: {{ $dns.zone | default "rollcall.internal" | quote }}}
            - {name: ROLLCALL_DNS_TTL, value: {{ $dns.ttl | default 0 | quote }}}
            {{- end }}
            {{- include "rollcall.etcdEnv" . | nindent 12 }}
            - {name: ROLLCALL_GUARD_MAX_HOLD, value: {{ dig "guard" "maxHold" "15m" .Values.AsMap | quote }}}
            {{- if .Values.auth.enabled }}
            - {name: ROLLCALL_SECURITY_TOKENS, value: /etc/rollcall/tokens}
            - {name: ROLLCALL_SECURITY_CLUSTER_URL, value: "https://kubernetes.default.svc"}
            {{- end }}
            {{- with include "rollcall.admissionEnv" . | trim }}{{ nindent 12 . }}{{ end }}
            {{- with .Values.registry.eurekaBridgeUrl }}
            - {name: ROLLCALL_EUREKA_BRIDGE_URL, value: {{ quote . }}}
            {{- end }}
            {{- if .Values.registry.tls.secretName }}
            - {name: SERVER_SSL_BUNDLE, value: api}
            - {name: SPRING_SSL_BUNDLE_PEM_API_KEYSTORE_CERTIFICATE, value: /etc/rollcall/tls/tls.crt}
            - {name: SPRING_SSL_BUNDLE_PEM_API_KEYSTORE_PRIVATEKEY, value: /etc/rollcall/tls/tls.key}
            - {name: SPRING_SSL_BUNDLE_PEM_API_RELOADONUPDATE, value: "true"}
            {{- end }}
            {{- with .Values.registry.env }}{{ toYaml . | nindent 12 }}{{ end }}
          {{- include "rollcall.probes" (include "rollcall.registryScheme" . | upper) | nindent 10 }}
          lifecycle:
            # Kubernetes does not say when every node has taken this pod out of the Service.
            preStop: {exec: {command: [sleep, "3"]}}
          volumeMounts:
            {{- include "rollcall.mounts" $secrets | nindent 12 }}
      volumes:
        {{- include "rollcall.volumes" $secrets | nindent 8 }}
