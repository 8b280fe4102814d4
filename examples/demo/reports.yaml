# The app says only what kind of work it is. A rule sends such pods to the tainted nodes of node-pools.yaml.
apiVersion: v1
kind: Namespace
metadata:
  name: reports
---
apiVersion: assignments.kube-valet.io/v1alpha1
kind: ClusterPodAssignmentRule
metadata:
  name: batch
spec:
  targetLabels:
    workload: batch
  scheduling:
    nodeSelector:
      nag.assignments.kube-valet.io/pools: batch
    tolerations:
      - key: nag.assignments.kube-valet.io/pools
        value: batch
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: renderer
  namespace: reports
spec:
  replicas: 2
  selector:
    matchLabels:
      app: renderer
  template:
    metadata:
      labels:
        app: renderer
        workload: batch
    spec:
      containers:
        - name: renderer
          image: registry.example/reports/renderer:1.4.0
          resources:
            requests:
              cpu: "1"
              memory: 2Gi
---
apiVersion: apps.clusternet.io/v1alpha1
kind: Subscription
metadata:
  name: reports
  namespace: reports
spec:
  subscribers:
    - clusterAffinity:
        matchLabels:
          env: prod
  feeds:
    - { apiVersion: v1, kind: Namespace, name: reports }
    - {
        apiVersion: assignments.kube-valet.io/v1alpha1,
        kind: ClusterPodAssignmentRule,
        name: batch,
      }
    - { apiVersion: apps/v1, kind: Deployment, name: renderer, namespace: reports }
