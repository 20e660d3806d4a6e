groups:
  - name: holdfast-outbox-stalled
    rules:
      - alert: HoldfastOutboxStalled
        expr: |
          max by (namespace) (holdfast_outbox_oldest_seconds{job=~"holdfast-(reservation|payment)"}) > 60
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "Events are not reaching Kafka."
          runbook_url: docs/runbooks/HoldfastOutboxStalled.md
