{{/*
A pod template. Takes a dict: root, component, command, resources, and settings, a list of the
groups in _settings.tpl, so that each pod is given only the secrets that it needs. Optional:
container and spec, dicts of further fields.
*/}}
{{- define "holdfast.pod" -}}
{{- $values := .root.Values -}}
{{- $environment := include "holdfast.environment" (list .root .settings) | fromYaml -}}
metadata:
  labels:
    {{- merge (include "holdfast.labels" (list .root .component) | fromYaml) $values.pods.labels | toYaml | nindent 4 }}
  {{- with $values.pods.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  automountServiceAccountToken: false
  # Service links would add variables that begin with HOLDFAST_.
  enableServiceLinks: false
  securityContext:
    runAsNonRoot: true
    runAsUser: 65532
    runAsGroup: 65532
    fsGroup: 65532
    seccompProfile: {type: RuntimeDefault}
  {{- range $field := list "serviceAccountName" "priorityClassName" "nodeSelector" "tolerations" "affinity" }}
  {{- with get $values.pods $field }}
  {{ $field }}: {{ toJson . }}
  {{- end }}
  {{- end }}
  {{- with $values.image.pullSecrets }}
  imagePullSecrets:
    {{- range . }}
    - name: {{ quote . }}
    {{- end }}
  {{- end }}
  {{- with .spec }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
  containers:
    - name: {{ .component }}
      image: {{ print $values.image.repository ":" ($values.image.tag | default .root.Chart.AppVersion) | quote }}
      imagePullPolicy: {{ $values.image.pullPolicy }}
      command: {{ toJson .command }}
      env: {{- toYaml $environment.env | nindent 8 }}
      resources: {{- toYaml .resources | nindent 8 }}
      terminationMessagePolicy: FallbackToLogsOnError
      securityContext:
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        capabilities: {drop: [ALL]}
      volumeMounts:
        - {name: secrets, mountPath: /run/secrets/holdfast, readOnly: true}
      {{- with .container }}
      {{- toYaml . | nindent 6 }}
      {{- end }}
  volumes:
    - name: secrets
      projected:
        defaultMode: 0440
        sources: {{- toYaml $environment.sources | nindent 10 }}
{{- end -}}

{{/* (list $ component arguments settings): a pod that runs the `holdfast` command once. */}}
{{- define "holdfast.commandPod" -}}
{{- $ := first . -}}
{{- include "holdfast.pod" (dict "root" $ "component" (index . 1)
  "command" (prepend (index . 2) "holdfast") "settings" (index . 3)
  "resources" $.Values.jobs.resources "spec" (dict "restartPolicy" "Never")) -}}
{{- end -}}
