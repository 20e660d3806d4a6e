groups:
  - name: holdfast-server-errors
    rules:
      - alert: HoldfastServerErrors
        expr: |
          sum by (namespace, job) (rate(holdfast_http_request_duration_seconds_count{job=~"holdfast-(reservation|payment)", route=~"/v1/.*", status=~"5.."}[5m]))
          / sum by (namespace, job) (rate(holdfast_http_request_duration_seconds_count{job=~"holdfast-(reservation|payment)", route=~"/v1/.*"}[5m]))
          > 0.02
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "More than 2% of requests to {{ $labels.job }} end in a 5xx."
          runbook_url: docs/runbooks/HoldfastServerErrors.md
