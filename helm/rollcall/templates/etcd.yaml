{{- if not .Values.etcd.external.endpoints }}
{{- $part := list . "etcd" }}
{{- include "rollcall.checkEtcdChange" . }}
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
{{- $hosts := include "rollcall.etcdHosts" (list . $members) | splitList " " }}
{{- $scheme := include "rollcall.etcdScheme" . }}
{{- $certificate := include "rollcall.etcdSecret" . }}
container:
  name: etcd
  command:
    - etcd
    - --name=$(POD_NAME)
    - --data-dir=/data/etcd
    - --listen-client-urls={{ $scheme }}://0.0.0.0:2379
    - --listen-peer-urls={{ $scheme }}://0.0.0.0:2380
    # No instance may register at an endpoint or at a URL that is advertised, so one of them is the Service.
    - --advertise-client-urls={{ $scheme }}://$(POD_NAME).{{ $name }}-peers:2379{{ if gt $members 1 }},{{ $scheme }}://{{ $name }}:2379{{ end }}
    - --initial-advertise-peer-urls={{ $scheme }}://$(POD_NAME).{{ $name }}-peers:2380
    - --initial-cluster={{ range $n, $host := $hosts }}{{ if $n }},{{ end }}{{ $name }}-{{ $n }}={{ $scheme }}://{{ $host }}:2380{{ end }}
    - --auto-compaction-retention=5m
    # A member that returns must not unseat a sound leader.
    - --pre-vote=true
    {{- if $certificate }}
    {{- range list "" "peer-" }}
    - --{{ . }}cert-file=/etc/rollcall/etcd/tls.crt
    - --{{ . }}key-file=/etc/rollcall/etcd/tls.key
    - --{{ . }}trusted-ca-file=/etc/rollcall/etcd/ca.crt
    - --{{ . }}client-cert-auth
    {{- end }}
    {{- end }}
  env:
    - {name: POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
    {{- if gt $members 1 }}
    # etcd would call its peers through HTTP_PROXY.
    - {name: NO_PROXY, value: "*"}
    # etcd would refuse a peer that has restarted, until DNS gives its new address.
    - {name: ETCD_EXPERIMENTAL_PEER_SKIP_CLIENT_SAN_VERIFICATION, value: "true"}
    # For a member that has lost its volume: see docs/operations.md.
    - name: ETCD_INITIAL_CLUSTER_STATE
      valueFrom: {configMapKeyRef: {name: {{ $name }}-join, key: state, optional: true}}
    {{- end }}
    {{- if eq $scheme "https" }}
    - {name: ETCDCTL_ENDPOINTS, value: "https://127.0.0.1:2379"}
    - {name: ETCDCTL_CACERT, value: /etc/rollcall/etcd/ca.crt}
    - {name: ETCDCTL_CERT, value: /etc/rollcall/etcd/tls.crt}
    - {name: ETCDCTL_KEY, value: /etc/rollcall/etcd/tls.key}
    {{- end }}
  ports:
    - {name: client, containerPort: 2379}
    - {name: peer, containerPort: 2380}
  {{- if eq $scheme "https" }}
  # The kubelet has no certificate, and etcd logs each connection that brings none.
  readinessProbe:
    exec: {command: [etcdctl, endpoint, health]}
    periodSeconds: 5
    timeoutSeconds: 6
  {{- else }}
  livenessProbe:
    tcpSocket: {port: client}
    failureThreshold: 6
  readinessProbe:
    httpGet: {path: /health, port: client}
    periodSeconds: 2
    timeoutSeconds: 3
  {{- end }}
  volumeMounts: &mounts
    - {name: data, mountPath: /data}
    {{- if $certificate }}
    - {name: etcd, mountPath: /etc/rollcall/etcd, readOnly: true}
pod:
  volumes:
    {{- include "rollcall.etcdVolume" . | nindent 4 }}
  {{- if gt $members 1 }}
  {{- with concat (.Values.imagePullSecrets | default list) (.Values.etcd.imagePullSecrets | default list) (.Values.registry.imagePullSecrets | default list) }}
  imagePullSecrets: {{ uniq . | toJson }}
  {{- end }}
  initContainers:
    - name: peer-url
      {{- $registry := include "rollcall.container" (list . "registry") | fromYaml }}
      {{- merge (pick $registry "image") (include "rollcall.container" (list . "etcd") | fromYaml) | toYaml | nindent 6 }}
      command: {{ include "rollcall.java" "dev.rollcall.core.etcd.PeerUrl" }}
      args: {{ concat (list "/data" "/etc/rollcall/etcd" (printf "%s://$(POD_NAME).%s-peers:2380" $scheme $name)) $hosts | toJson }}
      env:
        - {name: POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
      volumeMounts: *mounts
  {{- end }}
    {{- end }}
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
