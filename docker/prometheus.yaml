global:
  scrape_interval: 5s
  evaluation_interval: 15s
rule_files: [alerts/*.yaml]
scrape_configs:
  - job_name: holdfast-reservation
    static_configs: [{targets: ["holdfast-reservation:9090"]}]
  - job_name: holdfast-payment
    static_configs: [{targets: ["holdfast-payment:9091"]}]
