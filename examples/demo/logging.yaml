# One pod on every node of every cluster, whatever taints the cluster has.
apiVersion: v1
kind: Namespace
metadata:
  name: platform
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: log-shipper
  namespace: platform
spec:
  selector:
    matchLabels:
      app: log-shipper
  template:
    metadata:
      labels:
        app: log-shipper
    spec:
      tolerations:
        - operator: Exists
          effect: NoSchedule
      containers:
        - name: shipper
          image: registry.example/platform/log-shipper:0.9.7
          resources:
            requests:
              cpu: 200m
              memory: 256Mi
---
apiVersion: apps.clusternet.io/v1alpha1
kind: Subscription
metadata:
  name: logging
  namespace: platform
spec:
  subscribers:
    - clusterAffinity: {}
  clusterTolerations:
    - operator: Exists
  feeds:
    - { apiVersion: v1, kind: Namespace, name: platform }
    - { apiVersion: apps/v1, kind: DaemonSet, name: log-shipper, namespace: platform }
