# PostgreSQL under CloudNativePG, which makes the Secrets holdfast-db-app and holdfast-db-ca.
# It runs the operator's default image. Pin one of PostgreSQL 18 with `imageName`, and add backups,
# as the operator's manual describes.
apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata: {name: holdfast-db}
spec:
  instances: 3
  bootstrap:
    initdb: {database: holdfast, owner: holdfast}
  postgresql:
    # A commit waits for one standby, so a failover loses nothing that was acknowledged.
    synchronous: {method: any, number: 1, dataDurability: required, failoverQuorum: true}
    parameters:
      max_connections: "300"
      shared_buffers: 2GB
      # Keeps log files for a rush: making a new one holds up every commit.
      min_wal_size: 2GB
      max_wal_size: 8GB
      checkpoint_timeout: 15min
  resources:
    requests: {cpu: "2", memory: 8Gi}
    limits: {memory: 8Gi}
  storage: {size: 100Gi}
