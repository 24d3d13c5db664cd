{{- include "rollcall.checkTeams" . }}
{{- $controller := print (include "rollcall.name" .) "-controller" }}
{{- $part := list . "teams" }}
# The registry and the controller follow this list, so a change to it restarts no pod.
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "rollcall.metadata" $part | nindent 2 }}
{{- with include "rollcall.teams" . | fromJson }}
data: {{ include "rollcall.texts" . }}
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  {{- include "rollcall.metadata" $part | nindent 2 }}
rules:
  - {apiGroups: [""], resources: [configmaps], resourceNames: [{{ include "rollcall.name" . }}-teams], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  {{- include "rollcall.metadata" $part | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ include "rollcall.name" . }}-teams}
subjects:
  - {kind: ServiceAccount, name: {{ $controller }}}
  - {kind: ServiceAccount, name: {{ include "rollcall.name" . }}-registry}
{{- range $namespace, $_ := .Values.teams }}
{{- /* Two installations can serve one team. */}}
{{- $name := print $controller "." $.Release.Namespace }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $name }}
  namespace: {{ quote $namespace }}
  {{- include "rollcall.labels" (list $ "controller") | nindent 2 }}
rules:
  {{- include "rollcall.namespaceRules" $ | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $name }}
  namespace: {{ quote $namespace }}
  {{- include "rollcall.labels" (list $ "controller") | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ $controller }}, namespace: {{ quote $.Release.Namespace }}}
{{- end }}
