# A Helm chart on every cluster, with more memory in production.
apiVersion: apps.clusternet.io/v1alpha1
kind: HelmChart
metadata:
  name: sessions
  namespace: platform
spec:
  # The sandbox puts the address of its own chart repository here.
  repo: http://sandbox-charts.invalid
  chart: cache
  version: ^1.0.0
  targetNamespace: sessions
---
apiVersion: apps.clusternet.io/v1alpha1
kind: Globalization
metadata:
  name: sessions-memory
spec:
  feed:
    {
      apiVersion: apps.clusternet.io/v1alpha1,
      kind: HelmChart,
      name: sessions,
      namespace: platform,
    }
  clusterAffinity:
    matchLabels:
      env: prod
  overridePolicy: ApplyNow
  overrides:
    - type: Helm
      value: |
        maxMemory: 256mb
---
apiVersion: apps.clusternet.io/v1alpha1
kind: Subscription
metadata:
  name: sessions
  namespace: platform
spec:
  subscribers:
    - clusterAffinity: {}
  feeds:
    - {
        apiVersion: apps.clusternet.io/v1alpha1,
        kind: HelmChart,
        name: sessions,
        namespace: platform,
      }
