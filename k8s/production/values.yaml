# Example values for the PostgreSQL and Kafka of this folder, and Redis under Sentinel.
# You make the Secret "holdfast", with api-keys, redis-url and the two Stripe keys.
image:
  repository: registry.example.com/holdfast
database:
  url: {secretName: holdfast-db-app, key: uri}
  ca: {secretName: holdfast-db-ca}
redis:
  # rediss+sentinel://default:<password>@redis-0.redis:26379,redis-1.redis:26379,redis-2.redis:26379/<primary's name>
  url: {secretName: holdfast}
  ca: {secretName: redis-tls}
kafka:
  brokers: events-kafka-bootstrap:9093
  securityProtocol: sasl_ssl
  ca: {secretName: events-cluster-ca-cert}
  sasl:
    username: holdfast-kafka
    password: {secretName: holdfast-kafka}
auth:
  apiKeys: {secretName: holdfast}
providers:
  stripe:
    enabled: true
    secretKey: {secretName: holdfast}
    webhookSecret: {secretName: holdfast}
    publishableKey: pk_live_yours
reservation:
  autoscaling: {enabled: true}
ingress:
  enabled: true
  host: pay.example.com
  tlsSecretName: pay-example-com
networkPolicy:
  enabled: true
  apiFrom:
    - podSelector:
        matchLabels: {app.kubernetes.io/name: backend}
    - namespaceSelector:
        matchLabels: {kubernetes.io/metadata.name: ingress}
  metricsFrom:
    - namespaceSelector:
        matchLabels: {kubernetes.io/metadata.name: monitoring}
monitoring:
  serviceMonitor: {enabled: true}
  rules: {enabled: true}
  dashboards: {enabled: true}
