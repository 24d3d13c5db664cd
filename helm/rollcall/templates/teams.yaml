{{- include "rollcall.checkTeams" . }}
{{- $controller := print (include "rollcall.name" .) "-controller" }}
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
