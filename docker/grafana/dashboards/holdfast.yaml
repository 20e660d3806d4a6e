apiVersion: 1
providers:
  - name: Holdfast
    type: file
    options: {path: /etc/grafana/dashboards}
