apiVersion: apps/v1
kind: Deployment
metadata: {name: postgres}
spec:
  strategy: {type: Recreate}
  selector:
    matchLabels: {app: postgres}
  template:
    metadata:
      labels: {app: postgres}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      containers:
        - name: postgres
          image: postgres:18
          env:
            - {name: POSTGRES_USER, value: holdfast}
            - name: POSTGRES_PASSWORD
              valueFrom:
                secretKeyRef: {name: holdfast, key: database-password}
          readinessProbe:
            tcpSocket: {port: 5432}
            periodSeconds: 2
          resources:
            requests: {cpu: 100m, memory: 256Mi}
---
apiVersion: v1
kind: Service
metadata: {name: postgres}
spec:
  selector: {app: postgres}
  ports: [{port: 5432}]
