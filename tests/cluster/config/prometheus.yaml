# What the Prometheus Operator makes of the chart's ServiceMonitor, with a shorter interval.
global: {scrape_interval: 1s}
scrape_configs:
  - job_name: holdfast
    kubernetes_sd_configs: [{role: endpoints, kubeconfig_file: kubeconfig}]
    relabel_configs:
      - source_labels:
          - __meta_kubernetes_service_label_app_kubernetes_io_name
          - __meta_kubernetes_endpoint_port_name
        regex: holdfast;metrics
        action: keep
      - {source_labels: [__meta_kubernetes_service_name], target_label: job}
      - {source_labels: [__meta_kubernetes_namespace], target_label: namespace}
