apiVersion: v1
kind: ServiceAccount
metadata: {name: dns, namespace: kube-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: dns}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
subjects: [{kind: ServiceAccount, name: dns, namespace: kube-system}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: dns, namespace: kube-system}
data:
  Corefile: |
    .:53 {
      kubernetes cluster.local
    }
---
apiVersion: v1
kind: Pod
metadata: {name: dns, namespace: kube-system, labels: {app: dns}}
spec:
  serviceAccountName: dns
  dnsPolicy: Default
  volumes: [{name: config, configMap: {name: dns}}]
  containers:
    - name: dns
      image: localhost/coredns:1
      args: [-conf, /config/Corefile]
      volumeMounts: [{name: config, mountPath: /config}]
---
apiVersion: v1
kind: Service
metadata: {name: dns, namespace: kube-system}
spec:
  clusterIP: 10.96.0.10
  selector: {app: dns}
  ports: [{port: 53, protocol: UDP}]
