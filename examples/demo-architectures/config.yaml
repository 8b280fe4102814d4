# Every cluster inspects images, so that pods and apps go only where their images can run.
apiVersion: multiarch.openshift.io/v1beta1
kind: ClusterPodPlacementConfig
metadata:
  name: cluster
spec:
  namespaceSelector:
    matchExpressions:
      - key: multiarch.openshift.io/exclude-pod-placement
        operator: DoesNotExist
---
apiVersion: apps.clusternet.io/v1alpha1
kind: Subscription
metadata:
  name: multiarch
  namespace: default
spec:
  subscribers:
    - clusterAffinity: {}
  clusterTolerations:
    - operator: Exists
  feeds:
    - { apiVersion: multiarch.openshift.io/v1beta1, kind: ClusterPodPlacementConfig, name: cluster }
