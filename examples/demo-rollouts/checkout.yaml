# Applied once the demo's apps run. Every later change to checkout goes to staging first.
# To see it stop there, give the Deployment payments/checkout an image tag that ends in -crash.
apiVersion: berth.dev/v1alpha1
kind: RolloutPolicy
metadata:
  name: checkout
  namespace: payments
spec:
  subscription: checkout
  onFailure: RollBack
  progressDeadline: 2m
  stages:
    - name: staging
      clusterAffinity:
        matchLabels:
          env: staging
      soak: 20s
    - name: prod
      clusterAffinity:
        matchLabels:
          env: prod
      maxConcurrent: 1
      requireApproval: true
