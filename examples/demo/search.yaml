# A StatefulSet and the Job that fills it, in production only.
apiVersion: v1
kind: Namespace
metadata:
  name: search
---
apiVersion: v1
kind: Service
metadata:
  name: index
  namespace: search
spec:
  clusterIP: None
  selector:
    app: index
  ports:
    - port: 7700
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: index
  namespace: search
spec:
  replicas: 3
  serviceName: index
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      app: index
  template:
    metadata:
      labels:
        app: index
    spec:
      containers:
        - name: index
          image: registry.example/search/index:5.0.3
          resources:
            requests:
              cpu: "4"
              memory: 16Gi
---
apiVersion: batch/v1
kind: Job
metadata:
  name: load-catalog
  namespace: search
spec:
  template:
    spec:
      restartPolicy: OnFailure
      containers:
        - name: load
          image: registry.example/search/loader:5.0.3
          args: ["--into", "index:7700"]
---
apiVersion: apps.clusternet.io/v1alpha1
kind: Subscription
metadata:
  name: search
  namespace: search
spec:
  subscribers:
    - clusterAffinity:
        matchLabels:
          env: prod
  feeds:
    - { apiVersion: v1, kind: Namespace, name: search }
    - { apiVersion: v1, kind: Service, name: index, namespace: search }
    - { apiVersion: apps/v1, kind: StatefulSet, name: index, namespace: search }
    - { apiVersion: batch/v1, kind: Job, name: load-catalog, namespace: search }
