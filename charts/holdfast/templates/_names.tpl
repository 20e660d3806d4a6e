{{/* Short enough for the longest suffix to fit a CronJob's 52 characters. */}}
{{- define "holdfast.name" -}}
{{- $name := ternary .Release.Name (print .Release.Name "-holdfast") (contains "holdfast" .Release.Name) -}}
{{- $name | trunc 40 | trimSuffix "-" -}}
{{- end -}}

{{- define "holdfast.releaseSelector" -}}
app.kubernetes.io/name: holdfast
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{/* Here and below, the argument is (list $ component). */}}
{{- define "holdfast.selector" -}}
{{ include "holdfast.releaseSelector" (first .) }}
app.kubernetes.io/component: {{ last . }}
{{- end -}}

{{- define "holdfast.labels" -}}
{{- $ := first . -}}
{{ include "holdfast.selector" . }}
app.kubernetes.io/version: {{ $.Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ $.Release.Service }}
helm.sh/chart: {{ print $.Chart.Name "-" $.Chart.Version | replace "+" "_" }}
{{- end -}}

{{- define "holdfast.metadata" -}}
{{- $ := first . -}}
name: {{ include "holdfast.name" $ }}-{{ last . }}
namespace: {{ $.Release.Namespace | quote }}
labels:
  {{- include "holdfast.labels" . | nindent 2 }}
{{- end -}}

{{- define "holdfast.port" -}}
{{ get (dict "reservation" 8080 "payment" 8081 "sandbox" 8082) (last .) }}
{{- end -}}

{{- define "holdfast.url" -}}
http://{{ include "holdfast.name" (first .) }}-{{ last . }}:{{ include "holdfast.port" . }}
{{- end -}}
