# A full copy on every cluster, with its settings and a Secret.
apiVersion: v1
kind: Namespace
metadata:
  name: payments
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: checkout
  namespace: payments
data:
  GATEWAY_URL: https://pay.example/v2
  LOG_LEVEL: info
  TIMEOUT_SECONDS: "8"
---
apiVersion: v1
kind: Secret
metadata:
  name: gateway
  namespace: payments
stringData:
  GATEWAY_KEY: made-up-for-the-demo
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: checkout
  namespace: payments
spec:
  replicas: 2
  selector:
    matchLabels:
      app: checkout
  template:
    metadata:
      labels:
        app: checkout
    spec:
      containers:
        - name: api
          image: registry.example/payments/checkout:1.12.0
          envFrom:
            - configMapRef:
                name: checkout
            - secretRef:
                name: gateway
          resources:
            requests:
              cpu: 1500m
              memory: 3Gi
---
apiVersion: apps.clusternet.io/v1alpha1
kind: Subscription
metadata:
  name: checkout
  namespace: payments
spec:
  subscribers:
    - clusterAffinity: {}
  feeds:
    - { apiVersion: v1, kind: Namespace, name: payments }
    - { apiVersion: v1, kind: ConfigMap, name: checkout, namespace: payments }
    - { apiVersion: v1, kind: Secret, name: gateway, namespace: payments }
    - { apiVersion: apps/v1, kind: Deployment, name: checkout, namespace: payments }
---
# A Globalization picks its clusters by label. ApplyNow needs no approval.
apiVersion: apps.clusternet.io/v1alpha1
kind: Globalization
metadata:
  name: test-gateway-in-staging
spec:
  overridePolicy: ApplyNow
  clusterAffinity:
    matchLabels:
      env: staging
  feed: { apiVersion: v1, kind: ConfigMap, name: checkout, namespace: payments }
  overrides:
    - name: test-gateway
      type: MergePatch
      value: |
        data:
          GATEWAY_URL: https://test.pay.example/v2
          LOG_LEVEL: debug
