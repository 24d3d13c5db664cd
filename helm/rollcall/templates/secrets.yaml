{{- /*
The chart makes no token or key, so that two renders are equal. The registry's init containers fill in the
missing ones. Tokens that the chart of 0.1.0 made are rendered again, or an upgrade would delete them.
Others are not, or a rollback to a revision from before they were filled in would delete those.
*/}}
{{- $filled := list }}
{{- if include "rollcall.makesTokens" . }}
{{- $name := include "rollcall.tokens" . }}
{{- $filled = append $filled $name }}
{{- $found := lookup "v1" "Secret" .Release.Namespace $name }}
{{- $mark := "rollcall.dev/filled-in-cluster" -}}
apiVersion: v1
kind: Secret
metadata:
  {{- include "rollcall.metadata" (list . "tokens") | nindent 2 }}
{{- if or (not $found) (dig "metadata" "annotations" $mark "" $found) }}
  annotations:
    {{ $mark }}: "true"
{{- else }}
data:
  {{- range $scope := include "rollcall.scopes" . | splitList " " }}
  {{- with dig "data" $scope "" $found }}
  {{ $scope }}: {{ quote . }}
  {{- end }}
  {{- end }}
{{- end }}
{{- end }}
{{- if include "rollcall.makesEtcdCertificate" . }}
{{- $filled = append $filled (include "rollcall.etcdSecret" .) }}
---
apiVersion: v1
kind: Secret
metadata:
  {{- include "rollcall.metadata" (list . "etcd-tls") | nindent 2 }}
{{- end }}
{{- if $filled }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  {{- include "rollcall.metadata" (list . "secrets") | nindent 2 }}
rules:
  - {apiGroups: [""], resources: [secrets], resourceNames: {{ toJson $filled }}, verbs: [get, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  {{- include "rollcall.metadata" (list . "secrets") | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ include "rollcall.name" . }}-secrets}
subjects:
  - {kind: ServiceAccount, name: {{ include "rollcall.name" . }}-registry}
{{- end }}
