# Kafka under Strimzi, which makes the Secrets events-cluster-ca-cert and holdfast-kafka.
apiVersion: kafka.strimzi.io/v1
kind: KafkaNodePool
metadata:
  name: nodes
  labels: {strimzi.io/cluster: events}
spec:
  replicas: 3
  roles: [broker, controller]
  storage: {type: persistent-claim, size: 100Gi}
---
apiVersion: kafka.strimzi.io/v1
kind: Kafka
metadata: {name: events}
spec:
  kafka:
    listeners:
      - {name: tls, port: 9093, type: internal, tls: true, authentication: {type: scram-sha-512}}
    authorization: {type: simple}
    config:
      default.replication.factor: 3
      offsets.topic.replication.factor: 3
      min.insync.replicas: 2
  entityOperator:
    userOperator: {}
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaUser
metadata:
  name: holdfast-kafka
  labels: {strimzi.io/cluster: events}
spec:
  authentication: {type: scram-sha-512}
  authorization:
    type: simple
    acls:
      - resource: {type: topic, name: holdfast.events}
        operations: [Create, Describe, Read, Write]
      - resource: {type: group, name: holdfast, patternType: prefix}
        operations: [Read]
