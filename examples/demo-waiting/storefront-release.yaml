# Applied once the demo's apps run, so it waits in the approvals inbox.
apiVersion: apps.clusternet.io/v1alpha1
kind: Globalization
metadata:
  name: storefront-release
spec:
  overridePolicy: ApplyLater
  clusterAffinity:
    matchLabels:
      env: prod
  feed: { apiVersion: apps/v1, kind: Deployment, name: storefront, namespace: shop }
  overrides:
    - name: version-2.5
      type: JSONPatch
      value: |
        - op: replace
          path: /spec/template/spec/containers/0/image
          value: registry.example/shop/storefront:2.5.0
        - op: replace
          path: /spec/template/spec/containers/0/resources/requests/memory
          value: 3Gi
