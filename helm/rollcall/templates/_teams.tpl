{{/* The value teams as JSON, with each team in the long form and each entry in one spelling. */}}
{{- define "rollcall.teams" -}}
{{- $teams := dict }}
{{- range $namespace, $given := .Values.teams }}
{{- if eq $namespace $.Release.Namespace }}{{ fail (printf "teams: %s is Rollcall's own namespace, which may use any name" $namespace) }}{{ end }}
{{- $long := kindIs "map" $given | ternary $given (dict "services" $given) }}
{{- $services := list }}{{ $hosts := list }}{{ $paths := list }}
{{- range $long.services }}{{ $services = append $services (toString . | trim | lower) }}{{ end }}
{{- range $long.hosts }}{{ $hosts = append $hosts (trim . | lower | trimSuffix ".") }}{{ end }}
{{- range $long.paths }}{{ $paths = append $paths (trim . | trimPrefix "/" | print "/" | trimSuffix "/**" | trimSuffix "/" | default "/") }}{{ end }}
{{- $_ := set $teams $namespace (dict "services" $services "hosts" $hosts "paths" $paths "pools" $long.pools "auth" $long.auth) }}
{{- end }}
{{- toJson $teams }}
{{- end }}

{{/*
Fails if two teams overlap. Each entry becomes claims: texts that stand for a prefix if they end in *,
so hosts are written backwards. A host or a path also claims the service whose automatic route it is.
*/}}
{{- define "rollcall.checkTeams" -}}
{{- range $component, $values := include "rollcall.gateways" . | fromJson }}
{{- if or (eq $component "gateway") $values.services }}{{ include "rollcall.checkTeamsInPool" (list $ $values) }}{{ end }}
{{- end }}
{{- end }}

{{/* It takes (list $ VALUES). */}}
{{- define "rollcall.checkTeamsInPool" -}}
{{- $domain := print "." (lower (last .).domain) }}
{{- $hasAutomatic := ne (toString (last .).automaticRoutes) "false" }}
{{- $claims := list }}
{{- range $namespace, $team := include "rollcall.teams" (first .) | fromJson }}
{{- range $team.services }}
{{- $claims = append $claims (dict "team" $namespace "entry" . "text" (print "service " .)) }}
{{- end }}
{{- range $team.hosts }}
{{- $claims = append $claims (dict "team" $namespace "entry" . "text" (splitList "." . | reverse | join "." | print "host ")) }}
{{- if hasSuffix $domain . }}
{{- $claims = append $claims (dict "team" $namespace "entry" . "automatic" true "text" (print "service " (trimSuffix $domain .))) }}
{{- else if and (hasPrefix "*" .) (hasSuffix (trimPrefix "*" .) $domain) }}
{{- $claims = append $claims (dict "team" $namespace "entry" . "automatic" true "text" "service *") }}
{{- end }}
{{- end }}
{{- range $team.paths }}
{{- $claims = append $claims (dict "team" $namespace "entry" . "text" (print "path " (trimSuffix "/" .) "/*")) }}
{{- $claims = append $claims (dict "team" $namespace "entry" . "automatic" true "text" (index (splitList "/" .) 1 | lower | default "*" | print "service ")) }}
{{- end }}
{{- end }}
{{- range $one := $claims }}
{{- range $other := $claims }}
{{- $covers := or (eq $one.text $other.text) (and (hasSuffix "*" $one.text) (hasPrefix (trimSuffix "*" $one.text) $other.text)) }}
{{- $automatic := or $one.automatic $other.automatic }}
{{- $counts := or (not $automatic) (and $hasAutomatic (not (and $one.automatic $other.automatic))) }}
{{- if and $covers $counts (ne $one.team $other.team) }}
{{- fail (printf "teams: %s of %s overlaps %s of %s%s" $one.entry $one.team $other.entry $other.team (empty $automatic | ternary "" ", by a service's automatic route")) }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}

{{/* The controller's rights in each namespace that it reads. */}}
{{- define "rollcall.namespaceRules" -}}
- {apiGroups: [""], resources: [events], verbs: [create]}
- {apiGroups: [""], resources: [pods], verbs: [list, watch]}
- {apiGroups: [""], resources: [pods/status], verbs: [patch]}
- {apiGroups: [rollcall.dev], resources: [serviceroutes, staticservices], verbs: [list, watch]}
- {apiGroups: [rollcall.dev], resources: [serviceroutes/status, staticservices/status], verbs: [update]}
{{- end }}
