{{- if and (eq .Values.gateway.service.type "LoadBalancer") (not (kindIs "bool" .Values.gateway.automaticRoutes)) }}
{{- fail "A gateway Service of type LoadBalancer may be public. Set gateway.automaticRoutes=false to expose only declared routes, or true to expose every registered service" }}
{{- end -}}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "rollcall.metadata" (list . "gateway") | nindent 2 }}
data:
  {{- (.Files.Glob "gateway/*").AsConfig | nindent 2 }}
{{- range $component, $values := include "rollcall.gateways" . | fromJson }}
{{- /* The helpers find a component's values under its name. */}}
{{- $root := dict "Values" (set (omit $.Values $component) $component $values) "Release" $.Release "Chart" $.Chart "Files" $.Files "Component" $component }}
{{- $part := list $root $component }}
---
{{ include "rollcall.service" $part }}
    {{- if or $values.tls.secretName $values.tls.hosts }}
    - {name: https, port: {{ $values.tls.port }}, targetPort: https}
    {{- end }}
---
{{ include "rollcall.workload" $part }}
{{- end }}

{{- /* The extra lines, by their file's path. It takes a pool's values. */}}
{{- define "rollcall.gateway.extra" -}}
{{- $files := dict }}
{{- range $kind, $pieces := .extra }}
{{- range $piece, $lines := $pieces }}{{ $_ := set $files (printf "%s/%s.conf" $kind (trimSuffix ".conf" $piece)) $lines }}{{ end }}
{{- end }}
{{- toJson $files }}
{{- end }}

{{- define "rollcall.gateway.own" -}}
{{- $name := include "rollcall.name" . }}
{{- $values := get .Values .Component }}
{{- $suffix := trimPrefix "gateway" .Component }}
{{- $tls := or $values.tls.secretName $values.tls.hosts }}
{{- $extra := include "rollcall.gateway.extra" $values | fromJson }}
{{- $sites := .Values.sites | default dict }}
{{- $hasPeerPort := and $sites.exports (not $suffix) }}
{{- $secrets := dict "ca" $values.caSecret "peers" $sites.tlsSecret }}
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
    {{- if $hasPeerPort }}
    - {name: peers, containerPort: 8444}
    {{- end }}
  env:
    - {name: GATEWAY_CONTROLLER_URL, value: "http://{{ $name }}-controller:8762"}
    {{- with $suffix }}
    - {name: GATEWAY_POOL, value: {{ trimPrefix "-" . | quote }}}
    {{- end }}
    - {name: GATEWAY_ADMIN_LISTEN, value: "8001"}
    {{- if $sites.tlsSecret }}
    - {name: ROLLCALL_PEER_TLS_DIR, value: /etc/rollcall/peers}
    {{- end }}
    {{- if $hasPeerPort }}
    - {name: GATEWAY_PEER_LISTEN, value: "8444"}
    {{- end }}
    {{- if $values.caSecret }}
    - {name: GATEWAY_CA_FILE, value: /etc/rollcall/ca/ca.crt}
    {{- end }}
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
    {{- include "rollcall.mounts" $secrets | nindent 4 }}
    - {name: base, mountPath: /etc/rollcall/gateway, readOnly: true}
    - {name: upstreams, mountPath: /etc/rollcall/upstreams, readOnly: true}
    {{- if $tls }}
    - {name: tls, mountPath: /etc/rollcall/tls, readOnly: true}
    {{- end }}
    {{- if $extra }}
    - {name: extra, mountPath: /etc/rollcall/extra, readOnly: true}
    {{- end }}
annotations:
  rollcall.dev/base-checksum: {{ (.Files.Glob "gateway/*").AsConfig | sha256sum }}
  # Each pod carries its extra lines, so a change rolls the gateways and never reaches an old one.
  {{- range $n, $path := keys $extra | sortAlpha }}
  rollcall.dev/extra-{{ $n }}: {{ get $extra $path | toJson }}
  {{- end }}
pod:
  terminationGracePeriodSeconds: 70
  volumes:
    {{- include "rollcall.volumes" $secrets | nindent 4 }}
    - {name: base, configMap: {name: {{ $name }}-gateway}}
    # The controller creates it and Helm does not, so that an upgrade cannot reset it.
    - {name: upstreams, configMap: {name: {{ $name }}-upstreams{{ $suffix }}, optional: true}}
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
    {{- if $extra }}
    - name: extra
      downwardAPI:
        items:
          {{- range $n, $path := keys $extra | sortAlpha }}
          - {path: {{ $path }}, fieldRef: {fieldPath: "metadata.annotations['rollcall.dev/extra-{{ $n }}']"}}
          {{- end }}
    {{- end }}
{{- end }}
