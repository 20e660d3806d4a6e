groups:
  - name: holdfast-expiry-overdue
    rules:
      - alert: HoldfastExpiryOverdue
        expr: |
          max by (namespace) (holdfast_expiry_overdue_seconds{job=~"holdfast-(reservation|payment)"}) > 30
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "Holds are not expiring on time."
          runbook_url: docs/runbooks/HoldfastExpiryOverdue.md
