groups:
  - name: holdfast-leases-lost
    rules:
      - alert: HoldfastLeasesLost
        expr: |
          sum by (namespace) (increase(holdfast_lock_lost_total{job=~"holdfast-(reservation|payment)"}[10m])) > 3
        labels:
          severity: warning
        annotations:
          summary: "Locks are lapsing while they are held."
          runbook_url: docs/runbooks/HoldfastLeasesLost.md
