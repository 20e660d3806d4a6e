groups:
  - name: holdfast-commits-failing
    rules:
      - alert: HoldfastCommitsFailing
        expr: |
          sum by (namespace, cause) (rate(holdfast_turn_failures_total{job=~"holdfast-(reservation|payment)"}[2m])) > 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "Batches keep failing in PostgreSQL ({{ $labels.cause }})."
          runbook_url: docs/runbooks/HoldfastCommitsFailing.md
