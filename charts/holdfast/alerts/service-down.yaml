groups:
  - name: holdfast-service-down
    rules:
      - alert: HoldfastServiceDown
        expr: |
          absent(up{job=~"holdfast-reservation"} == 1)
          or absent(up{job=~"holdfast-payment"} == 1)
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "A Holdfast service has no replica that Prometheus can reach."
          runbook_url: docs/runbooks/HoldfastServiceDown.md
