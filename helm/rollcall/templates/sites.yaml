{{- $sites := .Values.sites | default dict }}
{{- if and (or $sites.exports $sites.peers) (not $sites.tlsSecret) }}
{{- fail "sites.exports and sites.peers need sites.tlsSecret, a Secret with ca.crt, tls.crt and tls.key; scripts/peer-certificates makes them" }}
{{- end }}
{{- if $sites.exports }}
{{- /* Reused values of an earlier release lack the defaults. */}}
{{- $values := dict "sites" (dict "service" (merge (dict) ($sites.service | default dict) (dict "port" 8444))) "commonLabels" .Values.commonLabels }}
{{- include "rollcall.service" (list (dict "Values" $values "Release" .Release "Chart" .Chart) "sites") }}
{{- end }}

{{- /* The controller's arguments. A variable could not tell "-" in a name from ".". */}}
{{- define "rollcall.siteArguments" -}}
{{- $sites := .Values.sites | default dict }}
{{- $arguments := list }}
{{- with $sites.exports }}{{ $arguments = append $arguments (print "--rollcall.exports=" (join "," .)) }}{{ end }}
{{- range $name, $peer := $sites.peers }}
{{- if $peer }}
{{- range $setting, $value := dict "url" $peer.url "services" (join "," $peer.services) "priority" (int $peer.priority) }}
{{- $arguments = append $arguments (printf "--rollcall.peers.%s.%s=%v" $name $setting $value) }}
{{- end }}
{{- end }}
{{- end }}
{{- toJson $arguments }}
{{- end }}
