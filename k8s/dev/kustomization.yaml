# Servers for trying Holdfast. Their data ends with their pods.
resources: [postgres.yaml, redis.yaml, kafka.yaml]
configMapGenerator:
  - name: kafka
    envs: [kafka.env]
