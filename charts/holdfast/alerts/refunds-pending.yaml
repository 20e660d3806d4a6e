groups:
  - name: holdfast-refunds-pending
    rules:
      - alert: HoldfastRefundsPending
        expr: |
          max by (namespace) (holdfast_refunds_unfinished{job=~"holdfast-(reservation|payment)", status="pending"}) > 0
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: "The queue of refunds has not been empty for an hour."
          runbook_url: docs/runbooks/HoldfastRefundsPending.md
