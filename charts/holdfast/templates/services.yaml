{{- define "holdfast.service.container" -}}
ports:
  - {name: http, containerPort: {{ include "holdfast.port" . }}}
  - {name: metrics, containerPort: {{ get (dict "reservation" 9090 "payment" 9091) (last .) }}}
startupProbe:
  httpGet: {path: /healthz, port: http}
  periodSeconds: 1
  failureThreshold: 120
readinessProbe:
  httpGet: {path: /readyz, port: http}
  periodSeconds: 5
  timeoutSeconds: 3
# Patient, because a restart in the middle of a rush moves the load to the other replicas.
livenessProbe:
  httpGet: {path: /healthz, port: http}
  timeoutSeconds: 5
  failureThreshold: 6
lifecycle:
  preStop:
    sleep: {seconds: {{ (first .).Values.pods.preStopSeconds }}}
{{- end -}}

{{- define "holdfast.service.spec" -}}
# A service drains for 20 seconds at most.
terminationGracePeriodSeconds: {{ add (first .).Values.pods.preStopSeconds 30 }}
topologySpreadConstraints:
  {{- range $key := list "topology.kubernetes.io/zone" "kubernetes.io/hostname" }}
  - topologyKey: {{ $key }}
    maxSkew: 1
    whenUnsatisfiable: ScheduleAnyway
    matchLabelKeys: [pod-template-hash]
    labelSelector:
      matchLabels: {{- include "holdfast.selector" $ | nindent 8 }}
  {{- end }}
{{- end -}}

{{- range $name, $settings := dict
  "reservation" (list "database" "redis" "kafka" "api" "extra")
  "payment" (list "database" "redis" "kafka" "api" "providers" "extra") }}
{{- $part := list $ $name }}
{{- $service := get $.Values $name }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "holdfast.metadata" $part | nindent 2 }}
spec:
  {{- if not $service.autoscaling.enabled }}
  replicas: {{ $service.replicas }}
  {{- end }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: {{- include "holdfast.selector" $part | nindent 6 }}
  template:
    {{- include "holdfast.pod" (dict "root" $ "component" $name "settings" $settings
      "command" (list (print "holdfast-" $name)) "resources" $service.resources
      "container" (include "holdfast.service.container" $part | fromYaml)
      "spec" (include "holdfast.service.spec" $part | fromYaml)) | nindent 4 }}
---
apiVersion: v1
kind: Service
metadata: {{- include "holdfast.metadata" $part | nindent 2 }}
spec:
  selector: {{- include "holdfast.selector" $part | nindent 4 }}
  ports:
    - {name: http, port: {{ include "holdfast.port" $part }}, targetPort: http}
    - {name: metrics, port: 9090, targetPort: metrics}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "holdfast.metadata" $part | nindent 2 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "holdfast.selector" $part | nindent 6 }}
{{- with $service.autoscaling }}
{{- if .enabled }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {{- include "holdfast.metadata" $part | nindent 2 }}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: {{ include "holdfast.name" $ }}-{{ $name }}}
  minReplicas: {{ .minReplicas }}
  maxReplicas: {{ .maxReplicas }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: {{ .targetCpuPercent }}}
{{- end }}
{{- end }}
{{- end }}
