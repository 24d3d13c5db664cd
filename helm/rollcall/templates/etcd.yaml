{{- if not .Values.etcd.external.endpoints }}
{{- $part := list . "etcd" }}
{{- $name := print (include "rollcall.name" .) "-etcd" }}
{{- $members := int .Values.etcd.members }}
{{- with lookup "apps/v1" "StatefulSet" .Release.Namespace $name }}
{{- if and .spec.replicas (ne (int .spec.replicas) $members) }}
{{- fail (printf "etcd.members cannot change from %d to %d; docs/operations.md says how to move to a new etcd" (int .spec.replicas) $members) }}
{{- end }}
{{- end }}
{{- range $service := list "etcd" "etcd-peers" }}
apiVersion: v1
kind: Service
metadata:
  {{- include "rollcall.metadata" (list $ $service) | nindent 2 }}
spec:
  {{- if eq $service "etcd-peers" }}
  clusterIP: None
  {{- end }}
  # Members must find each other to become ready, and clients judge a member for themselves.
  publishNotReadyAddresses: true
  selector:
    {{- include "rollcall.selector" $part | nindent 4 }}
  ports:
    - {name: client, port: 2379}
---
{{- end }}
{{ include "rollcall.workload" $part }}
{{- end }}

{{- define "rollcall.etcd.own" -}}
{{- $name := print (include "rollcall.name" .) "-etcd" }}
{{- $members := int .Values.etcd.members }}
container:
  name: etcd
  command:
    - etcd
    - --name=$(POD_NAME)
    - --data-dir=/data/etcd
    - --listen-client-urls=http://0.0.0.0:2379
    - --listen-peer-urls=http://0.0.0.0:2380
    - --advertise-client-urls=http://$(POD_NAME).{{ $name }}-peers:2379
    - --initial-advertise-peer-urls=http://$(POD_NAME).{{ $name }}-peers:2380
    - --initial-cluster={{ range $n := until $members }}{{ if $n }},{{ end }}{{ $name }}-{{ $n }}=http://{{ $name }}-{{ $n }}.{{ $name }}-peers:2380{{ end }}
    - --auto-compaction-retention=5m
    # A member that returns must not unseat a sound leader.
    - --pre-vote=true
  env:
    - {name: POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
    {{- if gt $members 1 }}
    # etcd would call its peers through HTTP_PROXY.
    - {name: NO_PROXY, value: "*"}
    {{- end }}
  ports:
    - {name: client, containerPort: 2379}
    - {name: peer, containerPort: 2380}
  livenessProbe:
    tcpSocket: {port: client}
    failureThreshold: 6
  readinessProbe:
    httpGet: {path: /health, port: client}
    periodSeconds: 2
    timeoutSeconds: 3
  volumeMounts:
    - {name: data, mountPath: /data}
kind: StatefulSet
spec:
  replicas: {{ $members }}
  serviceName: {{ $name }}-peers
  podManagementPolicy: Parallel
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .Values.etcd.storage.className }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests: {storage: {{ quote .Values.etcd.storage.size }}}
{{- end }}
