# In each production cluster, one amd64 node is kept for batch work. Pods are packed onto the others.
apiVersion: assignments.kube-valet.io/v1alpha1
kind: NodeAssignmentGroup
metadata:
  name: pools
spec:
  targetLabels:
    kubernetes.io/arch: amd64
  assignments:
    - name: batch
      numDesired: 1
      mode: LabelAndTaint
  defaultAssignment:
    name: general
    schedulingMode: PackLeft
---
apiVersion: apps.clusternet.io/v1alpha1
kind: Subscription
metadata:
  name: node-pools
  namespace: platform
spec:
  subscribers:
    - clusterAffinity:
        matchLabels:
          env: prod
  feeds:
    - apiVersion: assignments.kube-valet.io/v1alpha1
      kind: NodeAssignmentGroup
      name: pools
