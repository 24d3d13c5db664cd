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
      {{- if .Values.auth.enabled }}
      env:
        - {name: TOKEN, valueFrom: {secretKeyRef: {name: {{ include "rollcall.tokens" . }}, key: admin}}}
      {{- end }}
      command:
        - sh
        - -c
        - |
          check() {
            gateways=$(wget -qO- --no-check-certificate --header "Authorization: Bearer $(echo "$TOKEN" | head -n 1)" \
              {{ include "rollcall.registryUrl" . }}/v1/gateways) || return
            echo "$gateways"
            case $gateways in *'"stale":true'* | *'"current":false'* | *'"gateways":[]'*) return 1 ;; esac
            {{- if and .Values.demo.enabled (not .Values.gateway.proxyProtocol) }}
            wget -qO- http://{{ $name }}-gateway:{{ .Values.gateway.service.port }}/policy-service/
            {{- end }}
          }
          until check; do sleep 1; done
