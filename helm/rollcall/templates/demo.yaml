{{- if .Values.demo.enabled }}
{{- $part := list . "demo" -}}
{{ include "rollcall.workload" $part }}
{{- end }}

{{- define "rollcall.demo.own" -}}
container:
  name: policy-service
  ports:
    - {name: http, containerPort: 8080}
  env:
    - {name: ROLLCALL_URL, value: {{ include "rollcall.registryUrl" . | quote }}}
    - {name: ROLLCALL_INSTANCE_ID, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
    - {name: ROLLCALL_INSTANCE_HOST, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
    {{- if .Values.auth.enabled }}
    - {name: ROLLCALL_TOKEN_FILE, value: /etc/rollcall/registry/token}
    {{- end }}
    {{- if .Values.registry.tls.secretName }}
    - {name: ROLLCALL_SSL_BUNDLE, value: registry}
    - {name: SPRING_SSL_BUNDLE_PEM_REGISTRY_TRUSTSTORE_CERTIFICATE, value: /etc/rollcall/registry/ca.crt}
    {{- end }}
  readinessProbe:
    httpGet: {path: /ready, port: http}
    periodSeconds: 1
    timeoutSeconds: 3
  volumeMounts:
    {{- include "rollcall.mounts" dict | nindent 4 }}
    - {name: registry, mountPath: /etc/rollcall/registry, readOnly: true}
pod:
  volumes:
    {{- include "rollcall.volumes" dict | nindent 4 }}
    - name: registry
      projected:
        sources:
          {{- if .Values.auth.enabled }}
          - secret: {name: {{ include "rollcall.tokens" . }}, items: [{key: write.policy-service, path: token}]}
          {{- end }}
          {{- with .Values.registry.tls.secretName }}
          - secret: {name: {{ quote . }}, items: [{key: ca.crt, path: ca.crt}]}
          {{- end }}
{{- end }}
