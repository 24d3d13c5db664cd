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
namespace: {{ (first .).Release.Namespace | quote }}
{{ include "rollcall.labels" . }}
{{- end }}

{{/* It takes any further labels before the component. */}}
{{- define "rollcall.labels" -}}
{{- $labels := merge (include "rollcall.selector" . | fromYaml) (dict "app.kubernetes.io/version" (first .).Chart.AppVersion) }}
{{- range append (rest (initial .)) (first .).Values.commonLabels }}{{ $labels = merge $labels (. | default dict) }}{{ end -}}
labels:
  {{- include "rollcall.texts" $labels | fromJson | toYaml | nindent 2 }}
{{- end }}

{{/* A Service, up to its list of ports. Its pods are those of the component, for dns the registry's, and for sites the gateway's. */}}
{{- define "rollcall.service" -}}
{{- $service := (get (first .).Values (last .)).service | default dict }}
{{- $port := eq (last .) "sites" | ternary "peers" "http" }}
{{- $type := $service.type | default "ClusterIP" }}
{{- $fields := pick $service "clusterIP" "ipFamilyPolicy" "ipFamilies" }}
{{- /* Kubernetes refuses these for the other types. */}}
{{- if ne $type "ClusterIP" }}{{ $fields = merge $fields (pick $service "externalTrafficPolicy") }}{{ end }}
{{- if eq $type "LoadBalancer" }}{{ $fields = merge $fields (pick $service "loadBalancerClass" "loadBalancerSourceRanges") }}{{ end -}}
apiVersion: v1
kind: Service
metadata:
  {{- include "rollcall.metadata" . | nindent 2 }}
  {{- with $service.annotations }}
  annotations: {{ include "rollcall.texts" . }}
  {{- end }}
spec:
  type: {{ $type }}
  {{- range $key, $value := $fields }}
  {{- with $value }}
  {{ $key }}: {{ toJson . }}
  {{- end }}
  {{- end }}
  selector:
    {{- include "rollcall.selector" (list (first .) (get (dict "dns" "registry" "sites" "gateway") (last .) | default (last .))) | nindent 4 }}
  ports:
    {{- with $service.port }}
    - name: {{ $port }}
      port: {{ . }}
      targetPort: {{ $port }}
      {{- if and $service.nodePort (ne $type "ClusterIP") }}
      nodePort: {{ $service.nodePort }}
      {{- end }}
    {{- end }}
{{- end }}

{{/* A map as JSON, with each value as text: Kubernetes refuses a label of 1 or true. */}}
{{- define "rollcall.texts" -}}
{{- $texts := dict }}
{{- range $key, $value := . }}
{{- if not (kindIs "invalid" $value) }}{{ $_ := set $texts $key (kindIs "string" $value | ternary $value (toJson $value)) }}{{ end }}
{{- end }}
{{- toJson $texts }}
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

{{- define "rollcall.makesTokens" -}}
{{ if and .Values.auth.enabled (not .Values.auth.existingSecret) }}true{{ end }}
{{- end }}

{{/* The command that runs one class from the registry's image. */}}
{{- define "rollcall.java" -}}
[java, -XX:TieredStopAtLevel=1, -XX:-UsePerfData, -cp, app.jar, {{ . }}]
{{- end }}

{{/* The keys of the chart's own Secret, with spaces between. */}}
{{- define "rollcall.scopes" -}}
admin read{{ if .Values.demo.enabled }} write.policy-service{{ end }}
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
- {name: ROLLCALL_TEAMS_CONFIG_MAP, value: {{ include "rollcall.name" . }}-teams}
{{- end }}
