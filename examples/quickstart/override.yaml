# A new image for the app in app.yaml. Applied once the app runs, it waits for an approval.
#   berth apply -f examples/quickstart/override.yaml
#   berth approve glob/hello-image
apiVersion: apps.clusternet.io/v1alpha1
kind: Globalization
metadata:
  name: hello-image
spec:
  overridePolicy: ApplyLater
  feed:
    apiVersion: apps/v1
    kind: Deployment
    name: hello
    namespace: default
  overrides:
    - name: newer-nginx
      type: JSONPatch
      value: |
        - op: replace
          path: /spec/template/spec/containers/0/image
          value: nginx:1.28
