{{- $checks := dict "audit" (list "database") }}
{{- with .Values.providers }}
{{- if or .stripe.enabled .portone.enabled .iamport.enabled }}
{{- $_ := set $checks "reconcile" (list "database" "redis" "providers" "extra") }}
{{- end }}
{{- end }}

{{- range $name, $settings := $checks }}
{{- $job := get $.Values.jobs $name }}
{{- if $job.enabled }}
---
apiVersion: batch/v1
kind: CronJob
metadata: {{- include "holdfast.metadata" (list $ $name) | nindent 2 }}
spec:
  schedule: {{ quote $job.schedule }}
  timeZone: Etc/UTC
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      # A second run could succeed and so hide what the first one found.
      backoffLimit: 0
      activeDeadlineSeconds: {{ $job.deadlineSeconds }}
      template:
        {{- include "holdfast.commandPod" (list $ $name (list $name) $settings) | nindent 8 }}
{{- end }}
{{- end }}
