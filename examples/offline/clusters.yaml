# A fleet like the sandbox's, for planning without a hub. A cluster without conditions is ready.
#   berth plan --offline -f examples/offline/clusters.yaml -f examples/quickstart/app.yaml
apiVersion: clusters.clusternet.io/v1beta1
kind: ManagedCluster
metadata:
  name: member-1
  namespace: member-1
  labels:
    env: prod
    kubernetes.io/arch: amd64
    topology.kubernetes.io/region: eu-west
spec:
  clusterId: 0b6f1c52-7a0e-4d63-9c1b-3e5a8d2f4a01
  syncMode: Push
status:
  allocatable:
    cpu: "64"
    memory: 256Gi
---
apiVersion: clusters.clusternet.io/v1beta1
kind: ManagedCluster
metadata:
  name: member-2
  namespace: member-2
  labels:
    env: prod
    kubernetes.io/arch: mixed
    topology.kubernetes.io/region: us-east
spec:
  clusterId: 4c2d9e17-5b38-4f0a-8e64-7d1c6b9a3f02
  syncMode: Push
status:
  allocatable:
    cpu: "96"
    memory: 384Gi
---
apiVersion: clusters.clusternet.io/v1beta1
kind: ManagedCluster
metadata:
  name: member-3
  namespace: member-3
  labels:
    env: staging
    kubernetes.io/arch: arm64
    topology.kubernetes.io/region: ap-south
spec:
  clusterId: 9a7e3b80-1f46-4c25-b0d9-2e8f5c4d6b03
  syncMode: Push
status:
  allocatable:
    cpu: "24"
    memory: 96Gi
