{{/* (list $ component labels) */}}
{{- define "holdfast.monitoring.metadata" -}}
{{- merge (include "holdfast.metadata" (initial .) | fromYaml) (dict "labels" (last .)) | toYaml -}}
{{- end -}}

{{- with .Values.monitoring.serviceMonitor }}
{{- if .enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {{- include "holdfast.monitoring.metadata" (list $ "metrics" .labels) | nindent 2 }}
spec:
  selector:
    matchLabels: {{- include "holdfast.releaseSelector" $ | nindent 6 }}
  endpoints:
    - {port: metrics, interval: {{ .interval }}}
{{- end }}
{{- end }}

{{- with .Values.monitoring.rules }}
{{- if .enabled }}
{{- /* The files are plain Prometheus rules. Here they are narrowed to this release. */}}
{{- $scope := printf `namespace="%s", job=~"%s-` $.Release.Namespace (include "holdfast.name" $) }}
{{- $runbooks := print (trimSuffix "/" .runbookBaseUrl) "/" }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {{- include "holdfast.monitoring.metadata" (list $ "alerts" .labels) | nindent 2 }}
spec:
  groups:
    {{- range $file, $_ := $.Files.Glob "alerts/*.yaml" }}
    {{- $rules := $.Files.Get $file | replace "docs/runbooks/" $runbooks }}
    {{- $rules = replace `{job=~"holdfast-` (print "{" $scope) $rules }}
    {{- $rules = replace `{cronjob=~"holdfast-` (print "{" (replace "job=" "cronjob=" $scope)) $rules }}
    {{- (fromYaml $rules).groups | toYaml | nindent 4 }}
    {{- end }}
{{- end }}
{{- end }}

{{- with .Values.monitoring.dashboards }}
{{- if .enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata: {{- include "holdfast.monitoring.metadata" (list $ "dashboards" .labels) | nindent 2 }}
data: {{- ($.Files.Glob "dashboards/*.json").AsConfig | nindent 2 }}
{{- end }}
{{- end }}
