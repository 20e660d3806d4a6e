groups:
  - name: holdfast-provider-unavailable
    rules:
      - alert: HoldfastProviderUnavailable
        expr: |
          sum by (namespace, provider) (rate(holdfast_provider_requests_total{job=~"holdfast-payment", outcome="unknown"}[5m]))
          / sum by (namespace, provider) (rate(holdfast_provider_requests_total{job=~"holdfast-payment"}[5m]))
          > 0.2
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "More than 20% of calls to {{ $labels.provider }} get no clear answer."
          runbook_url: docs/runbooks/HoldfastProviderUnavailable.md
