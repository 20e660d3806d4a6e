groups:
  - name: holdfast-lock-timeouts
    rules:
      - alert: HoldfastLockTimeouts
        expr: |
          sum by (namespace, kind) (rate(holdfast_lock_acquisitions_total{job=~"holdfast-(reservation|payment)", outcome="timeout"}[2m])) > 0
        for: 3m
        labels:
          severity: warning
        annotations:
          summary: "Requests keep timing out on {{ $labels.kind }} locks."
          runbook_url: docs/runbooks/HoldfastLockTimeouts.md
