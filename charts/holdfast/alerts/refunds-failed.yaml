groups:
  - name: holdfast-refunds-failed
    rules:
      - alert: HoldfastRefundsFailed
        expr: |
          max by (namespace) (holdfast_refunds_unfinished{job=~"holdfast-(reservation|payment)", status="failed"}) > 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "A provider refused a refund, and the money is still owed."
          runbook_url: docs/runbooks/HoldfastRefundsFailed.md
