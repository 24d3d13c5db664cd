{{- $name := include "rollcall.name" . -}}
apiVersion: v1
kind: Pod
metadata:
  {{- include "rollcall.metadata" (list . "test") | nindent 2 }}
  annotations:
    helm.sh/hook: test
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  {{- include "rollcall.pod" (list . "gateway") | nindent 2 }}
  restartPolicy: Never
  activeDeadlineSeconds: 90
  containers:
    - name: test
      {{- include "rollcall.container" (list . "gateway") | nindent 6 }}
      {{- with .Values.gateway.envFrom }}
      envFrom: {{ toJson . }}
      {{- end }}
      {{- $token := dict "name" "TOKEN" "valueFrom" (dict "secretKeyRef" (dict "name" (include "rollcall.tokens" .) "key" "admin")) }}
      env: {{ include "rollcall.env" (list (ternary (list $token) list .Values.auth.enabled) .Values.gateway.env) }}
      command:
        - sh
        - -c
        - |
          check() {
            gateways=$(wget -Y off -qO- --no-check-certificate --header "Authorization: Bearer $(echo "$TOKEN" | head -n 1)" \
              {{ include "rollcall.registryUrl" . }}/v1/gateways) || return
            echo "$gateways"
            case $gateways in *'"stale":true'* | *'"current":false'* | *'"gateways":[]'*) return 1 ;; esac
            {{- if and .Values.demo.enabled (not .Values.gateway.proxyProtocol) }}
            wget -Y off -qO- http://{{ $name }}-gateway:{{ .Values.gateway.service.port }}/policy-service/
            {{- end }}
          }
          until check; do sleep 1; done
