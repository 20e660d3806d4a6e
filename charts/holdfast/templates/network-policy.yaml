{{- with .Values.networkPolicy }}
{{- if .enabled }}
{{- $own := dict "podSelector" (dict "matchLabels" (include "holdfast.releaseSelector" $ | fromYaml)) }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "holdfast.metadata" (list $ "pods") | nindent 2 }}
spec:
  {{- toYaml $own | nindent 2 }}
  policyTypes: [Ingress{{ if .egress }}, Egress{{ end }}]
  ingress:
    - ports: [{port: http}]
      from: {{- prepend .apiFrom $own | toYaml | nindent 8 }}
    - ports: [{port: metrics}]
      from: {{- prepend .metricsFrom $own | toYaml | nindent 8 }}
  {{- with .egress }}
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    - to: [{{ toJson $own }}]
    {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
{{- end }}
