{{- $part := list . "gateway" }}
{{- $tls := .Values.gateway.tls }}
{{- include "rollcall.service" $part }}
    {{- if or $tls.secretName $tls.hosts }}
    - {name: https, port: {{ $tls.port }}, targetPort: https}
    {{- end }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "rollcall.metadata" $part | nindent 2 }}
data:
  {{- (.Files.Glob "gateway/*").AsConfig | nindent 2 }}
{{- range $kind, $pieces := include "rollcall.gateway.extra" . | fromJson }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "rollcall.metadata" (list $ (print "extra-" $kind)) | nindent 2 }}
data:
  {{- range $piece, $lines := $pieces }}
  {{ trimSuffix ".conf" $piece }}.conf: {{ quote $lines }}
  {{- end }}
{{- end }}
---
{{ include "rollcall.workload" $part }}

{{- /* The kinds of extra lines that have any pieces. */}}
{{- define "rollcall.gateway.extra" -}}
{{- $extra := dict }}
{{- range $kind, $pieces := .Values.gateway.extra }}{{ if $pieces }}{{ $_ := set $extra $kind $pieces }}{{ end }}{{ end }}
{{- toJson $extra }}
{{- end }}

{{- define "rollcall.gateway.own" -}}
{{- $name := include "rollcall.name" . }}
{{- $values := .Values.gateway }}
{{- $tls := or $values.tls.secretName $values.tls.hosts }}
{{- $extra := include "rollcall.gateway.extra" . | fromJson }}
container:
  name: nginx
  command: [sh, /etc/rollcall/gateway/gateway.sh]
  ports:
    - {name: http, containerPort: 8000}
    - {name: admin, containerPort: 8001}
    - {name: export, containerPort: 8002}
    {{- if $tls }}
    - {name: https, containerPort: 8443}
    {{- end }}
  env:
    - {name: GATEWAY_CONTROLLER_URL, value: "http://{{ $name }}-controller:8762"}
    {{- if $tls }}
    - {name: GATEWAY_TLS_DIR, value: /etc/rollcall/tls}
    {{- end }}
    {{- if $extra }}
    - {name: GATEWAY_EXTRA_DIR, value: /etc/rollcall/extra}
    {{- end }}
    {{- with $values.trustedProxies }}
    - {name: GATEWAY_TRUSTED_PROXIES, value: {{ join "," . | quote }}}
    {{- end }}
    {{- if $values.proxyProtocol }}
    - {name: GATEWAY_PROXY_PROTOCOL, value: "true"}
    {{- end }}
    {{- with $values.accessLog }}
    - {name: GATEWAY_ACCESS_LOG, value: {{ quote . }}}
    {{- end }}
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
    {{- include "rollcall.mounts" dict | nindent 4 }}
    - {name: base, mountPath: /etc/rollcall/gateway, readOnly: true}
    - {name: upstreams, mountPath: /etc/rollcall/upstreams, readOnly: true}
    {{- if $tls }}
    - {name: tls, mountPath: /etc/rollcall/tls, readOnly: true}
    {{- end }}
    {{- range $kind, $_ := $extra }}
    - {name: extra-{{ $kind }}, mountPath: /etc/rollcall/extra/{{ $kind }}, readOnly: true}
    {{- end }}
annotations:
  rollcall.dev/base-checksum: {{ (.Files.Glob "gateway/*").AsConfig | sha256sum }}
pod:
  terminationGracePeriodSeconds: 70
  volumes:
    {{- include "rollcall.volumes" dict | nindent 4 }}
    - {name: base, configMap: {name: {{ $name }}-gateway}}
    # The controller creates it and Helm does not, so that an upgrade cannot reset it.
    - {name: upstreams, configMap: {name: {{ $name }}-upstreams, optional: true}}
    {{- if $tls }}
    - name: tls
      projected:
        sources:
          {{- with $values.tls.secretName }}
          - secret: {name: {{ quote . }}}
          {{- end }}
          {{- range $host, $secret := $values.tls.hosts }}
          {{- $folder := replace "*" "_" $host | lower }}
          # Optional, so that a certificate that has yet to be issued does not stop the pod.
          - secret:
              name: {{ quote $secret }}
              optional: true
              items:
                - {key: tls.crt, path: {{ $folder }}/tls.crt}
                - {key: tls.key, path: {{ $folder }}/tls.key}
          {{- end }}
    {{- end }}
    {{- range $kind, $_ := $extra }}
    - {name: extra-{{ $kind }}, configMap: {name: {{ $name }}-extra-{{ $kind }}}}
    {{- end }}
{{- end }}
