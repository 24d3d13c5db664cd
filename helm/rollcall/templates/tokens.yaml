{{- if and .Values.auth.enabled (not .Values.auth.existingSecret) }}
{{- $kept := (lookup "v1" "Secret" .Release.Namespace (include "rollcall.tokens" .)).data | default dict -}}
apiVersion: v1
kind: Secret
metadata:
  {{- include "rollcall.metadata" (list . "tokens") | nindent 2 }}
data:
  {{- range list "admin" "read" "write.policy-service" }}
  {{- if or (ne . "write.policy-service") $.Values.demo.enabled }}
  {{ . }}: {{ hasKey $kept . | ternary (get $kept .) (randAlphaNum 40 | b64enc) | quote }}
  {{- end }}
  {{- end }}
{{- end }}
