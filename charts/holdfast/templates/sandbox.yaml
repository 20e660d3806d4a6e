{{- if .Values.sandbox.enabled }}
{{- $part := list . "sandbox" }}
{{- $port := include "holdfast.port" $part | int }}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "holdfast.metadata" $part | nindent 2 }}
spec:
  # It keeps its payments in memory, so there is never more than one.
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {{- include "holdfast.selector" $part | nindent 6 }}
  template:
    {{- include "holdfast.pod" (dict "root" . "component" "sandbox" "command" (list "holdfast-sandbox")
      "settings" (list "providers" "urls" "sandbox") "resources" .Values.jobs.resources
      "container" (dict "ports" (list (dict "name" "http" "containerPort" $port))
        "readinessProbe" (dict "httpGet" (dict "path" "/healthz" "port" "http") "timeoutSeconds" 3))) | nindent 4 }}
---
apiVersion: v1
kind: Service
metadata: {{- include "holdfast.metadata" $part | nindent 2 }}
spec:
  selector: {{- include "holdfast.selector" $part | nindent 4 }}
  ports:
    - {name: http, port: {{ $port }}, targetPort: http}
{{- end }}
