{{- /* An etcd that outlives this release must forget its pools, or they would hold up every drain. */}}
{{- if .Values.etcd.external.endpoints }}
{{- $name := include "rollcall.name" . }}
{{- $controller := include "rollcall.workload" (list . "controller") | fromYaml }}
{{- $pod := omit $controller.spec.template.spec "topologySpreadConstraints" "affinity" "initContainers" }}
{{- $container := omit (first $pod.containers) "args" "ports" "startupProbe" "livenessProbe" "readinessProbe" }}
{{- $_ := set $container "command" (include "rollcall.java" "dev.rollcall.controller.kubernetes.Uninstall" | fromYamlArray) }}
{{- $pod = mergeOverwrite $pod (dict "containers" (list $container) "restartPolicy" "Never" "serviceAccountName" (print $name "-uninstall")) -}}
apiVersion: v1
kind: ServiceAccount
{{ include "rollcall.uninstallMetadata" (list . 0) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
{{ include "rollcall.uninstallMetadata" (list . 0) }}
rules:
  - {apiGroups: [""], resources: [namespaces], verbs: [get]}
  - {apiGroups: [""], resources: [pods], verbs: [list, watch]}
  - {apiGroups: [apps], resources: [deployments], resourceNames: [{{ $name }}-controller], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
{{ include "rollcall.uninstallMetadata" (list . 1) }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}-uninstall}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}-uninstall}
---
apiVersion: batch/v1
kind: Job
{{ include "rollcall.uninstallMetadata" (list . 2) }}
spec:
  backoffLimit: 0
  activeDeadlineSeconds: 180
  ttlSecondsAfterFinished: 60
  template:
    metadata:
      {{- include "rollcall.labels" (list . .Values.controller.podLabels "uninstall") | nindent 6 }}
    spec:
      {{- toYaml $pod | nindent 6 }}
{{- end }}

{{- /* It takes (list $ WEIGHT). */}}
{{- define "rollcall.uninstallMetadata" -}}
metadata:
  {{- include "rollcall.metadata" (list (first .) "uninstall") | nindent 2 }}
  annotations:
    helm.sh/hook: post-delete
    helm.sh/hook-weight: {{ last . | quote }}
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
{{- end }}
