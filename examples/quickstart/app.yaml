# Six replicas, split 2 to 1 between Europe and the United States.
#   berth plan -f examples/quickstart/app.yaml
#   berth apply -f examples/quickstart/app.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: hello
  namespace: default
spec:
  replicas: 6
  selector:
    matchLabels:
      app: hello
  template:
    metadata:
      labels:
        app: hello
    spec:
      containers:
        - name: web
          image: nginx:1.27
          ports:
            - containerPort: 80
          resources:
            requests:
              cpu: 100m
              memory: 64Mi
---
apiVersion: v1
kind: Service
metadata:
  name: hello
  namespace: default
spec:
  selector:
    app: hello
  ports:
    - port: 80
---
apiVersion: apps.clusternet.io/v1alpha1
kind: Subscription
metadata:
  name: hello
  namespace: default
spec:
  schedulingStrategy: Dividing
  dividingScheduling:
    type: Static
  subscribers:
    - clusterAffinity:
        matchLabels:
          topology.kubernetes.io/region: eu-west
      weight: 2
    - clusterAffinity:
        matchLabels:
          topology.kubernetes.io/region: us-east
      weight: 1
  feeds:
    - apiVersion: apps/v1
      kind: Deployment
      name: hello
      namespace: default
    - apiVersion: v1
      kind: Service
      name: hello
      namespace: default
