{{/* The start of every name. A Service's name must begin with a letter and have no dots. */}}
{{- define "rollcall.name" -}}
{{- $name := .Release.Name | replace "." "-" -}}
{{- if not (regexMatch "^([a-z].*)?rollcall" $name) }}{{ $name = print "rollcall-" $name }}{{ end -}}
{{- if gt (len $name) 40 }}{{ $name = print (trunc 33 $name) "-" (sha256sum $name | trunc 6) }}{{ end -}}
{{- $name -}}
{{- end }}

{{/* The helpers below take (list $ COMPONENT). */}}
{{- define "rollcall.selector" -}}
app.kubernetes.io/name: rollcall
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "rollcall.metadata" -}}
name: {{ include "rollcall.name" (first .) }}-{{ last . }}
labels:
  {{- include "rollcall.selector" . | nindent 2 }}
  app.kubernetes.io/version: {{ (first .).Chart.AppVersion | quote }}
{{- end }}

{{/* A Deployment's spec, up to its pods' metadata. */}}
{{- define "rollcall.deployment" -}}
replicas: {{ (get (first .).Values (last .)).replicas }}
strategy:
  rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
selector:
  matchLabels:
    {{- include "rollcall.selector" . | nindent 4 }}
template:
  metadata:
    labels:
      {{- include "rollcall.selector" . | nindent 6 }}
{{- end }}

{{- define "rollcall.pod" -}}
{{- $root := first . }}{{ $values := get $root.Values (last .) -}}
{{- $user := eq (last .) "gateway" | ternary 101 10001 -}}
automountServiceAccountToken: {{ or (eq (last .) "controller") (and (eq (last .) "registry") $root.Values.auth.enabled) }}
# Kubernetes would set ROLLCALL_* variables for the Services, which Spring reads as settings.
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  runAsUser: {{ $user }}
  runAsGroup: {{ $user }}
  fsGroup: {{ $user }}
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: {type: RuntimeDefault}
topologySpreadConstraints:
  - maxSkew: 1
    topologyKey: kubernetes.io/hostname
    whenUnsatisfiable: ScheduleAnyway
    labelSelector:
      matchLabels:
        {{- include "rollcall.selector" . | nindent 8 }}
{{- range $key, $value := merge (pick $values "nodeSelector" "tolerations" "affinity") (pick $root.Values "imagePullSecrets") }}
{{- with $value }}
{{ $key }}: {{ toJson . }}
{{- end }}
{{- end }}
{{- end }}

{{- define "rollcall.container" -}}
{{- $root := first . }}{{ $values := get $root.Values (last .) -}}
image: {{ $values.image.repository }}:{{ $values.image.tag | default $root.Chart.AppVersion }}
imagePullPolicy: {{ $root.Values.imagePullPolicy }}
resources: {{ toJson $values.resources }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end }}

{{/* A Service's spec, up to its first port. */}}
{{- define "rollcall.service" -}}
{{- $service := (get (first .).Values (last .)).service -}}
apiVersion: v1
kind: Service
metadata:
  {{- include "rollcall.metadata" . | nindent 2 }}
  {{- with $service.annotations }}
  annotations: {{ toJson . }}
  {{- end }}
spec:
  type: {{ $service.type }}
  selector:
    {{- include "rollcall.selector" . | nindent 4 }}
  ports:
    - name: http
      port: {{ $service.port }}
      targetPort: http
      {{- if and $service.nodePort (ne $service.type "ClusterIP") }}
      nodePort: {{ $service.nodePort }}
      {{- end }}
{{- end }}

{{/* Takes the scheme, HTTP or HTTPS. */}}
{{- define "rollcall.probes" -}}
startupProbe:
  httpGet: {path: /actuator/health/liveness, port: http, scheme: {{ . }}}
  periodSeconds: 1
  failureThreshold: 180
livenessProbe:
  httpGet: {path: /actuator/health/liveness, port: http, scheme: {{ . }}}
  timeoutSeconds: 5
readinessProbe:
  httpGet: {path: /actuator/health/readiness, port: http, scheme: {{ . }}}
  periodSeconds: 2
  timeoutSeconds: 3
{{- end }}

{{- define "rollcall.registryScheme" -}}
{{ .Values.registry.tls.secretName | empty | ternary "http" "https" }}
{{- end }}

{{- define "rollcall.registryUrl" -}}
{{ include "rollcall.registryScheme" . }}://{{ include "rollcall.name" . }}-registry:{{ .Values.registry.service.port }}
{{- end }}

{{- define "rollcall.tokens" -}}
{{ .Values.auth.existingSecret | default (print (include "rollcall.name" .) "-tokens") }}
{{- end }}

{{/* These two take a map from a folder in /etc/rollcall to a Secret, and skip those with no name. */}}
{{- define "rollcall.mounts" -}}
- {name: tmp, mountPath: /tmp}
{{- range $folder, $secret := . }}
{{- if $secret }}
- {name: {{ $folder }}, mountPath: /etc/rollcall/{{ $folder }}, readOnly: true}
{{- end }}
{{- end }}
{{- end }}

{{- define "rollcall.volumes" -}}
- {name: tmp, emptyDir: {}}
{{- range $folder, $secret := . }}
{{- with $secret }}
- {name: {{ $folder }}, secret: {secretName: {{ quote . }}}}
{{- end }}
{{- end }}
{{- end }}

{{/* The address rules and the teams, which hold for the registry and the controller alike. */}}
{{- define "rollcall.admissionEnv" -}}
{{- with .Values.registry.allowedNetworks }}
- {name: ROLLCALL_ADMISSION_ALLOWED_NETWORKS, value: {{ join "," . | quote }}}
{{- end }}
{{- include "rollcall.teamsEnv" . }}
{{- end }}
