{{- $part := list . "controller" }}
{{- $name := include "rollcall.name" . -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "rollcall.metadata" $part | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  {{- include "rollcall.metadata" $part | nindent 2 }}
rules:
  {{- include "rollcall.namespaceRules" . | nindent 2 }}
  # Kubernetes cannot limit create to a name.
  - {apiGroups: [""], resources: [configmaps], verbs: [create]}
  {{- range $component, $_ := include "rollcall.gateways" . | fromJson }}
  - {apiGroups: [""], resources: [configmaps], resourceNames: [{{ $name }}-upstreams{{ trimPrefix "gateway" $component }}], verbs: [get, update]}
  {{- if ne $component "gateway" }}
  - {apiGroups: [apps], resources: [deployments], resourceNames: [{{ $name }}-{{ $component }}], verbs: [get]}
  {{- end }}
  {{- end }}
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [{{ $name }}-controller], verbs: [get, patch]}
  - {apiGroups: [apps], resources: [deployments], resourceNames: [{{ $name }}-controller], verbs: [get]}
  # The namespace's uid tells this installation from one in another cluster.
  - {apiGroups: [""], resources: [namespaces], verbs: [get]}
  # To change an annotation that makes the kubelet refresh a gateway's file.
  - {apiGroups: [""], resources: [pods], verbs: [patch]}
  {{- if .Values.controller.exportServices }}
  - {apiGroups: [""], resources: [services], verbs: [list, watch, create, delete]}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  {{- include "rollcall.metadata" $part | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}-controller}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}-controller}
{{- if ne (toString .Values.controller.nodeZones) "false" }}
{{- $clusterWide := printf "%s-controller.%s" $name .Release.Namespace }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $clusterWide }}
  {{- include "rollcall.labels" $part | nindent 2 }}
rules:
  # A pod with no zone of its own has its node's.
  - {apiGroups: [""], resources: [nodes], verbs: [list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $clusterWide }}
  {{- include "rollcall.labels" $part | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $clusterWide }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}-controller, namespace: {{ quote .Release.Namespace }}}
{{- end }}
