{{- if .Values.jobs.migrate.enabled }}
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "holdfast.metadata" (list . "migrate") | nindent 2 }}
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 4
  activeDeadlineSeconds: {{ .Values.jobs.migrate.deadlineSeconds }}
  template:
    {{- include "holdfast.commandPod" (list . "migrate" (list "migrate") (list "database")) | nindent 4 }}
{{- end }}
