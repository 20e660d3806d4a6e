apiVersion: apps/v1
kind: Deployment
metadata: {name: kafka}
spec:
  strategy: {type: Recreate}
  selector:
    matchLabels: {app: kafka}
  template:
    metadata:
      labels: {app: kafka}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      containers:
        - name: kafka
          image: apache/kafka:4.4.0
          envFrom:
            - configMapRef: {name: kafka}
          readinessProbe:
            tcpSocket: {port: 9092}
            periodSeconds: 2
          resources:
            requests: {cpu: 100m, memory: 512Mi}
---
apiVersion: v1
kind: Service
metadata: {name: kafka}
spec:
  selector: {app: kafka}
  ports: [{port: 9092}]
