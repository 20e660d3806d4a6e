apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
authentication: {x509: {clientCAFile: "@STATE@/crt"}}
cgroupDriver: cgroupfs
failSwapOn: false
protectKernelDefaults: true
oomScoreAdj: 0
clusterDNS: [10.96.0.10]
clusterDomain: cluster.local
resolvConf: ""
volumePluginDir: "@STATE@/flex"
# Nothing can be pulled again, so a full disk must not remove images.
imageGCHighThresholdPercent: 100
evictionHard: {memory.available: 100Mi}
