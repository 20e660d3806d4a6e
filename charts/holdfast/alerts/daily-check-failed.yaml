groups:
  - name: holdfast-daily-check-failed
    rules:
      - alert: HoldfastDailyCheckFailed
        expr: |
          max by (namespace, cronjob) (kube_cronjob_status_last_schedule_time{cronjob=~"holdfast-(audit|reconcile)"})
          unless max by (namespace, cronjob) (kube_cronjob_status_last_successful_time{cronjob=~"holdfast-(audit|reconcile)"})
          >= max by (namespace, cronjob) (kube_cronjob_status_last_schedule_time{cronjob=~"holdfast-(audit|reconcile)"})
        for: 90m
        labels:
          severity: critical
        annotations:
          summary: "The last run of {{ $labels.cronjob }} did not succeed."
          runbook_url: docs/runbooks/HoldfastDailyCheckFailed.md
