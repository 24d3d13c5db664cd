{{- if .Values.demo.enabled }}
{{- $part := list . "demo" -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "rollcall.metadata" $part | nindent 2 }}
spec:
  {{- include "rollcall.deployment" $part | nindent 2 }}
    spec:
      {{- include "rollcall.pod" $part | nindent 6 }}
      containers:
        - name: policy-service
          {{- include "rollcall.container" $part | nindent 10 }}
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
            {{- with .Values.demo.env }}{{ toYaml . | nindent 12 }}{{ end }}
          readinessProbe:
            httpGet: {path: /ready, port: http}
            periodSeconds: 1
            timeoutSeconds: 3
          volumeMounts:
            {{- include "rollcall.mounts" dict | nindent 12 }}
            - {name: registry, mountPath: /etc/rollcall/registry, readOnly: true}
      volumes:
        {{- include "rollcall.volumes" dict | nindent 8 }}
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
