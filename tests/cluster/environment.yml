# The cluster of `make test-cluster`.
name: holdfast-cluster
channels:
  - conda-forge
  - nodefaults
dependencies:
  - kubernetes-server=1.34.3
  - kubernetes-client=1.34.3
  - etcd=3.4
  - coredns=1.8
  - prometheus=2.34
