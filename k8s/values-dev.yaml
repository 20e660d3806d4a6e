# For trying Holdfast with the servers of k8s/dev and the sandbox. k8s/try installs it.
database:
  url: {secretName: holdfast}
redis:
  url: {secretName: holdfast}
kafka:
  brokers: kafka:9092
  partitions: 3
  replication: 1
auth:
  apiKeys: {secretName: holdfast}
providers:
  mode: test
  stripe:
    enabled: true
    secretKey: {secretName: holdfast}
    webhookSecret: {secretName: holdfast}
    publishableKey: pk_test_sandbox
sandbox:
  enabled: true
reservation:
  resources:
    requests: {cpu: 100m}
payment:
  resources:
    requests: {cpu: 100m}
