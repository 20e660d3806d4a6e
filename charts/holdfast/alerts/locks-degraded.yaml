groups:
  - name: holdfast-locks-degraded
    rules:
      - alert: HoldfastLocksDegraded
        expr: |
          max by (namespace) (holdfast_lock_degraded{job=~"holdfast-(reservation|payment)"}) > 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "Holdfast is working without Redis."
          runbook_url: docs/runbooks/HoldfastLocksDegraded.md
