groups:
  - name: holdfast-webhooks-failing
    rules:
      - alert: HoldfastWebhooksFailing
        expr: |
          sum by (namespace, provider) (rate(holdfast_webhooks_total{job=~"holdfast-payment", outcome="failed"}[5m])) > 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "Webhooks from {{ $labels.provider }} cannot be applied."
          runbook_url: docs/runbooks/HoldfastWebhooksFailing.md
