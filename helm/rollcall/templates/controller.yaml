{{- $part := list . "controller" -}}
apiVersion: v1
kind: Service
metadata:
  {{- include "rollcall.metadata" $part | nindent 2 }}
spec:
  selector:
    {{- include "rollcall.selector" $part | nindent 4 }}
  ports:
    - {name: http, port: 8762, targetPort: http}
---
{{ include "rollcall.workload" $part }}

{{- define "rollcall.controller.own" -}}
{{- $name := include "rollcall.name" . }}
{{- $peerSecret := (.Values.sites | default dict).tlsSecret }}
{{- $secrets := dict "etcd-ca" .Values.etcd.external.caSecret "etcd-client" .Values.etcd.external.clientCertSecret "peers" $peerSecret }}
container:
  name: controller
  {{- with concat (include "rollcall.poolArguments" . | fromJsonArray) (include "rollcall.siteArguments" . | fromJsonArray) }}
  args: {{ toJson . }}
  {{- end }}
  ports:
    - {name: http, containerPort: 8762}
  env:
    {{- include "rollcall.etcdEnv" . | nindent 4 }}
    - {name: ROLLCALL_GUARD_MAX_HOLD, value: {{ .Values.guard.maxHold | quote }}}
    - {name: ROLLCALL_CONTROLLER_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
    - {name: ROLLCALL_KUBERNETES_ENABLED, value: "true"}
    - {name: ROLLCALL_KUBERNETES_CONFIG_MAP, value: {{ $name }}-upstreams}
    - {name: ROLLCALL_KUBERNETES_DEPLOYMENT, value: {{ $name }}-controller}
    - {name: ROLLCALL_KUBERNETES_GATEWAY_DEPLOYMENT, value: {{ $name }}-gateway}
    - name: ROLLCALL_KUBERNETES_GATEWAY_SELECTOR
      value: app.kubernetes.io/name=rollcall,app.kubernetes.io/instance={{ .Release.Name }},app.kubernetes.io/component=gateway
    - {name: ROLLCALL_KUBERNETES_GATEWAYS_EXPECTED, value: {{ ne (include "rollcall.mostGateways" .Values.gateway | int) 0 | quote }}}
    - {name: ROLLCALL_GATEWAY_DOMAIN, value: {{ quote .Values.gateway.domain }}}
    - {name: ROLLCALL_GATEWAY_AUTOMATIC_ROUTES, value: {{ ne (toString .Values.gateway.automaticRoutes) "false" | quote }}}
    - {name: ROLLCALL_GATEWAY_VERIFY_TLS, value: {{ ne (toString .Values.gateway.verifyTls) "false" | quote }}}
    - {name: ROLLCALL_GATEWAY_EXPORT_SERVICES, value: {{ quote .Values.controller.exportServices }}}
    - {name: ROLLCALL_GATEWAY_TRAFFIC_METRICS, value: {{ .Values.gateway.trafficMetrics | quote }}}
    - {name: ROLLCALL_GATEWAY_TRAFFIC_ADDRESS, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
    {{- if $peerSecret }}
    - {name: ROLLCALL_PEER_TLS_DIR, value: /etc/rollcall/peers}
    {{- end }}
    - name: ROLLCALL_GUARD_REGISTRY_URLS
      value: {{ join "," .Values.controller.registryUrls | default (include "rollcall.registryUrl" .) | quote }}
    {{- with include "rollcall.admissionEnv" . | trim }}{{ nindent 4 . }}{{ end }}
    {{- range .Values.registry.env }}
    {{- if hasPrefix "ROLLCALL_ADMISSION_" .name }}
    - {{ toJson . }}
    {{- end }}
    {{- end }}
  {{- include "rollcall.probes" "HTTP" | nindent 2 }}
  volumeMounts:
    {{- include "rollcall.mounts" (merge (dict "etcd" (include "rollcall.etcdSecret" .)) $secrets) | nindent 4 }}
pod:
  serviceAccountName: {{ $name }}-controller
  volumes:
    {{- include "rollcall.volumes" $secrets | nindent 4 }}
    {{- if include "rollcall.etcdSecret" . }}{{ include "rollcall.etcdVolume" . | nindent 4 }}{{ end }}
{{- end }}
