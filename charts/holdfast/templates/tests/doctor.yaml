{{- $settings := list "database" "redis" "kafka" "api" "providers" "urls" "extra" }}
{{- $pod := include "holdfast.commandPod" (list . "test" (list "doctor") $settings) | fromYaml }}
{{- $hook := dict "helm.sh/hook" "test" "helm.sh/hook-delete-policy" "before-hook-creation" }}
{{- $metadata := include "holdfast.metadata" (list . "test") | fromYaml }}
apiVersion: v1
kind: Pod
metadata: {{- merge $metadata (dict "annotations" $hook) $pod.metadata | toYaml | nindent 2 }}
spec: {{- toYaml $pod.spec | nindent 2 }}
