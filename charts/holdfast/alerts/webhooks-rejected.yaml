groups:
  - name: holdfast-webhooks-rejected
    rules:
      - alert: HoldfastWebhooksRejected
        expr: |
          sum by (namespace, provider) (rate(holdfast_webhooks_total{job=~"holdfast-payment", outcome="rejected"}[10m]))
          / sum by (namespace, provider) (rate(holdfast_webhooks_total{job=~"holdfast-payment"}[10m]))
          > 0.5
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "Most webhooks for {{ $labels.provider }} fail verification."
          runbook_url: docs/runbooks/HoldfastWebhooksRejected.md
