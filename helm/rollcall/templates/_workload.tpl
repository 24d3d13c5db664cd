{{/*
Every workload. It takes (list $ COMPONENT), and joins the values of that name with the template
rollcall.COMPONENT.own (for a pool, the gateway's), which gives what is particular to it:
  kind, spec    If it is no Deployment, and more of that object's spec
  annotations   For its pods
  pod           More of the pod's spec
  container     The main container
*/}}
{{- define "rollcall.workload" -}}
{{- $root := first . }}{{ $values := get $root.Values (last .) }}
{{- $own := include (printf "rollcall.%s.own" (last . | splitList "-" | first)) $root | fromYaml }}
{{- with $own.Error }}{{ fail . }}{{ end -}}
apiVersion: apps/v1
kind: {{ $own.kind | default "Deployment" }}
metadata:
  {{- include "rollcall.metadata" . | nindent 2 }}
  {{- with $values.annotations }}
  annotations: {{ include "rollcall.texts" . }}
  {{- end }}
spec:
  {{- if not $own.kind }}
  {{- if not (dig "autoscaling" "enabled" false $values) }}
  replicas: {{ $values.replicas }}
  {{- else }}
  {{- /* Kubernetes would fall back to one pod when the field goes. */}}
  {{- with lookup "apps/v1" "Deployment" $root.Release.Namespace (print (include "rollcall.name" $root) "-" (last .)) }}
  replicas: {{ .spec.replicas }}
  {{- end }}
  {{- end }}
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  {{- end }}
  {{- with $own.spec }}{{ toYaml . | nindent 2 }}{{ end }}
  selector:
    matchLabels:
      {{- include "rollcall.selector" . | nindent 6 }}
  template:
    metadata:
      {{- $labels := merge (include "rollcall.selector" . | fromYaml) ($values.podLabels | default dict) ($root.Values.commonLabels | default dict) }}
      labels: {{ include "rollcall.texts" $labels }}
      {{- with merge ($own.annotations | default dict) ($values.podAnnotations | default dict) }}
      annotations: {{ include "rollcall.texts" . }}
      {{- end }}
    spec:
      {{- $pod := merge ($own.pod | default dict) (include "rollcall.pod" . | fromYaml) }}
      {{- $container := merge $own.container (include "rollcall.container" . | fromYaml) }}
      {{- $_ := set $container "env" (include "rollcall.env" (list $container.env $values.env) | fromJsonArray) }}
      {{- include "rollcall.append" (list $container "envFrom" $values.envFrom) }}
      {{- include "rollcall.append" (list $container "volumeMounts" $values.extraVolumeMounts) }}
      {{- $_ := set $pod "containers" (list $container) }}
      {{- include "rollcall.append" (list $pod "containers" $values.extraContainers) }}
      {{- include "rollcall.append" (list $pod "initContainers" $values.extraInitContainers) }}
      {{- include "rollcall.append" (list $pod "volumes" $values.extraVolumes) }}
      {{- toYaml $pod | nindent 6 }}
{{- end }}

{{/* The fields that every pod has. It and the next take (list $ COMPONENT). */}}
{{- define "rollcall.pod" -}}
{{- $root := first . }}{{ $values := get $root.Values (last .) }}
{{- $selector := dict "matchLabels" (include "rollcall.selector" . | fromYaml) }}
{{- $overNodes := dict "maxSkew" 1 "topologyKey" "kubernetes.io/hostname" "whenUnsatisfiable" "ScheduleAnyway" -}}
automountServiceAccountToken: {{ or (eq (last .) "controller") (eq (last .) "registry") }}
# Kubernetes would set ROLLCALL_* variables for the Services, which Spring reads as settings.
enableServiceLinks: false
securityContext: {{ $values.podSecurityContext | default dict | toJson }}
topologySpreadConstraints:
  {{- range $values.topologySpreadConstraints | default (list $overNodes) }}
  - {{ hasKey . "labelSelector" | ternary . (merge (dict "labelSelector" $selector) .) | toJson }}
  {{- end }}
{{- $given := pick $values "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
{{- include "rollcall.append" (list $given "imagePullSecrets" $root.Values.imagePullSecrets) }}
{{- include "rollcall.append" (list $given "imagePullSecrets" $values.imagePullSecrets) }}
{{- range $key, $value := $given }}
{{- with $value }}
{{ $key }}: {{ toJson . }}
{{- end }}
{{- end }}
{{- end }}

{{- define "rollcall.container" -}}
{{- $root := first . }}{{ $values := get $root.Values (last .) -}}
image: {{ $values.image.repository }}:{{ $values.image.tag | default $root.Chart.AppVersion }}{{ with $values.image.digest }}@{{ . }}{{ end }}
imagePullPolicy: {{ $root.Values.imagePullPolicy }}
resources: {{ toJson $values.resources }}
securityContext: {{ $values.securityContext | default dict | toJson }}
{{- end }}

{{/* Takes (list OWN GIVEN). A name is listed once, since a server-side apply refuses two. */}}
{{- define "rollcall.env" -}}
{{- $given := last . | default list }}{{ $names := list }}{{ $env := list }}
{{- range $given }}{{ $names = append $names .name }}{{ end }}
{{- range first . }}{{ if not (has .name $names) }}{{ $env = append $env . }}{{ end }}{{ end }}
{{- range $given }}
{{- $env = append $env (hasKey . "value" | ternary (merge (include "rollcall.texts" (pick . "value") | fromJson) .) .) }}
{{- end }}
{{- toJson $env }}
{{- end }}

{{/* Takes (list MAP KEY ITEMS), and adds any items to that list in the map. */}}
{{- define "rollcall.append" -}}
{{- $map := first . }}{{ $key := index . 1 }}
{{- with last . }}{{ $_ := set $map $key (concat (get $map $key | default list) .) }}{{ end }}
{{- end }}
