# Ten replicas, divided by free room, but so that neither production region carries most of them.
apiVersion: v1
kind: Namespace
metadata:
  name: recommendations
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: ranker
  namespace: recommendations
spec:
  replicas: 10
  selector:
    matchLabels:
      app: ranker
  template:
    metadata:
      labels:
        app: ranker
    spec:
      containers:
        - name: ranker
          image: registry.example/recommendations/ranker:3.2.0
          resources:
            requests:
              cpu: "2"
              memory: 6Gi
---
apiVersion: apps.clusternet.io/v1alpha1
kind: Subscription
metadata:
  name: ranker
  namespace: recommendations
spec:
  schedulingStrategy: Dividing
  dividingScheduling:
    type: Dynamic
    dynamicDividing:
      strategy: Spread
      topologySpreadConstraints:
        - topologyKey: topology.kubernetes.io/region
          maxSkew: 2
          whenUnsatisfiable: DoNotSchedule
  subscribers:
    - clusterAffinity:
        matchLabels:
          env: prod
  feeds:
    - { apiVersion: v1, kind: Namespace, name: recommendations }
    - { apiVersion: apps/v1, kind: Deployment, name: ranker, namespace: recommendations }
