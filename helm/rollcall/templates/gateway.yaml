{{- $part := list . "gateway" }}
{{- $name := include "rollcall.name" . }}
{{- $secrets := dict "tls" .Values.gateway.tls.secretName }}
{{- $files := (.Files.Glob "gateway/*").AsConfig }}
{{- include "rollcall.service" $part }}
    {{- if .Values.gateway.tls.secretName }}
    - {name: https, port: {{ .Values.gateway.tls.port }}, targetPort: https}
    {{- end }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "rollcall.metadata" $part | nindent 2 }}
data:
  {{- $files | nindent 2 }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "rollcall.metadata" $part | nindent 2 }}
spec:
  {{- include "rollcall.deployment" $part | nindent 2 }}
      annotations:
        rollcall.dev/base-checksum: {{ sha256sum $files }}
    spec:
      {{- include "rollcall.pod" $part | nindent 6 }}
      terminationGracePeriodSeconds: 70
      containers:
        - name: nginx
          {{- include "rollcall.container" $part | nindent 10 }}
          command: [sh, /etc/rollcall/gateway/gateway.sh]
          ports:
            - {name: http, containerPort: 8000}
            - {name: admin, containerPort: 8001}
            - {name: export, containerPort: 8002}
            {{- if .Values.gateway.tls.secretName }}
            - {name: https, containerPort: 8443}
            {{- end }}
          env:
            - {name: GATEWAY_CONTROLLER_URL, value: "http://{{ $name }}-controller:8762"}
            {{- if .Values.gateway.tls.secretName }}
            - {name: GATEWAY_TLS_DIR, value: /etc/rollcall/tls}
            {{- end }}
            {{- with .Values.gateway.env }}{{ toYaml . | nindent 12 }}{{ end }}
          startupProbe:
            exec: {command: [sh, /etc/rollcall/gateway/caught-up.sh]}
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 600
          livenessProbe:
            httpGet: {path: /status, port: admin}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /status, port: admin}
            periodSeconds: 2
            timeoutSeconds: 3
          lifecycle:
            # Kubernetes does not say when every node has taken this pod out of the Service.
            preStop: {exec: {command: [sleep, "5"]}}
          volumeMounts:
            {{- include "rollcall.mounts" $secrets | nindent 12 }}
            - {name: base, mountPath: /etc/rollcall/gateway, readOnly: true}
            - {name: upstreams, mountPath: /etc/rollcall/upstreams, readOnly: true}
      volumes:
        {{- include "rollcall.volumes" $secrets | nindent 8 }}
        - {name: base, configMap: {name: {{ $name }}-gateway}}
        # The controller creates it and Helm does not, so that an upgrade cannot reset it.
        - {name: upstreams, configMap: {name: {{ $name }}-upstreams, optional: true}}
