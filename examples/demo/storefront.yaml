# The shop's web tier: nine replicas, divided 2 to 1 between the production regions.
apiVersion: v1
kind: Namespace
metadata:
  name: shop
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: storefront
  namespace: shop
spec:
  replicas: 9
  selector:
    matchLabels:
      app: storefront
  template:
    metadata:
      labels:
        app: storefront
    spec:
      containers:
        - name: web
          image: registry.example/shop/storefront:2.4.1
          ports:
            - name: http
              containerPort: 8080
          env:
            - name: CURRENCY
              value: USD
          resources:
            requests:
              cpu: "1"
              memory: 2Gi
---
apiVersion: v1
kind: Service
metadata:
  name: storefront
  namespace: shop
spec:
  selector:
    app: storefront
  ports:
    - port: 80
      targetPort: http
---
apiVersion: apps.clusternet.io/v1alpha1
kind: Subscription
metadata:
  name: storefront
  namespace: shop
spec:
  schedulingStrategy: Dividing
  dividingScheduling:
    type: Static
  subscribers:
    - clusterAffinity:
        matchLabels:
          env: prod
          topology.kubernetes.io/region: eu-west
      weight: 2
    - clusterAffinity:
        matchLabels:
          env: prod
          topology.kubernetes.io/region: us-east
      weight: 1
  feeds:
    - { apiVersion: v1, kind: Namespace, name: shop }
    - { apiVersion: apps/v1, kind: Deployment, name: storefront, namespace: shop }
    - { apiVersion: v1, kind: Service, name: storefront, namespace: shop }
---
# A Localization reaches the one cluster whose hub namespace it is in.
apiVersion: apps.clusternet.io/v1alpha1
kind: Localization
metadata:
  name: prices-in-euros
  namespace: member-1
spec:
  overridePolicy: ApplyNow
  feed: { apiVersion: apps/v1, kind: Deployment, name: storefront, namespace: shop }
  overrides:
    - name: currency
      type: JSONPatch
      value: |
        - op: replace
          path: /spec/template/spec/containers/0/env/0/value
          value: EUR
