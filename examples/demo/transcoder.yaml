# It asks for every cluster, but its encoder is built only for amd64. So it skips a cluster that has
# only arm64 nodes, and in a mixed one its pods keep to the amd64 nodes.
apiVersion: v1
kind: Namespace
metadata:
  name: media
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: transcoder
  namespace: media
spec:
  replicas: 2
  selector:
    matchLabels:
      app: transcoder
  template:
    metadata:
      labels:
        app: transcoder
    spec:
      containers:
        - name: api
          image: registry.example/media/api:1.4.0
        - name: encoder
          image: registry.example/media/encoder:7.1.0
---
# Its image was never pushed, which shows how a failed inspection is reported.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: watermark
  namespace: media
spec:
  schedule: "0 3 * * *"
  suspend: true
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          containers:
            - name: watermark
              image: registry.example/media/watermark:0.1.0
---
apiVersion: apps.clusternet.io/v1alpha1
kind: Subscription
metadata:
  name: transcoder
  namespace: media
spec:
  subscribers:
    - clusterAffinity: {}
  feeds:
    - { apiVersion: v1, kind: Namespace, name: media }
    - { apiVersion: apps/v1, kind: Deployment, name: transcoder, namespace: media }
    - { apiVersion: batch/v1, kind: CronJob, name: watermark, namespace: media }
