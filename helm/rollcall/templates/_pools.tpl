{{/*
The values of every pool as JSON, by component: gateway, and gateway-NAME for each of pools. A pool
starts from the values of gateway, apart from those that say who can reach it.
*/}}
{{- define "rollcall.gateways" -}}
{{- if hasKey .Values.gateway "services" }}{{ fail "gateway.services is only for pools; the default pool has gateway.automaticRoutes" }}{{ end }}
{{- $all := dict "gateway" .Values.gateway }}
{{- range $pool, $given := .Values.pools }}
{{- if eq $pool "default" }}{{ fail "pools.default cannot be set; the values of gateway are the default pool's" }}{{ end }}
{{- $name := printf "%s-gateway-%s" (include "rollcall.name" $) $pool }}
{{- if gt (len $name) 63 }}{{ fail (printf "pools.%s needs a shorter name, since the Service %s would have over 63 characters" $pool $name) }}{{ end }}
{{- if kindIs "map" $given }}
{{- $base := omit (deepCopy $.Values.gateway) "service" "tls" "trustedProxies" "proxyProtocol" "automaticRoutes" }}
{{- $own := dict "replicas" (int $base.replicas | default 2) "service" (dict "type" "ClusterIP" "port" 80) "tls" (dict "port" 443) }}
{{- $_ := set $all (print "gateway-" $pool) (mergeOverwrite $base $own (deepCopy $given)) }}
{{- end }}
{{- end }}
{{- toJson $all }}
{{- end }}

{{/* The controller's arguments for the pools. A variable could not tell "-" in a name from ".". */}}
{{- define "rollcall.poolArguments" -}}
{{- $arguments := list }}
{{- range $component, $values := omit (include "rollcall.gateways" . | fromJson) "gateway" }}
{{- $settings := dict
      "services" (eq (toString $values.automaticRoutes) "false" | ternary "" (join "," ($values.services | default list)))
      "gateways-expected" (ne (include "rollcall.mostGateways" $values | int) 0)
      "domain" $values.domain
      "verify-tls" (ne (toString $values.verifyTls) "false")
      "traffic-metrics" $values.trafficMetrics }}
{{- range $setting, $value := $settings }}
{{- $arguments = append $arguments (printf "--rollcall.pools.%s.%s=%v" (trimPrefix "gateway-" $component) $setting $value) }}
{{- end }}
{{- end }}
{{- toJson $arguments }}
{{- end }}

{{/* The most pods that a pool can have. It takes the pool's values. */}}
{{- define "rollcall.mostGateways" -}}
{{- $autoscaling := .autoscaling | default dict }}
{{- if $autoscaling.enabled }}{{ $autoscaling.maxReplicas | default 10 }}{{ else }}{{ .replicas }}{{ end }}
{{- end }}
