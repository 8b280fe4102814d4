# Stages for the quickstart's app: the United States first, then Europe after an approval.
#   berth apply -f examples/quickstart/app.yaml --wait
#   berth apply -f examples/rollout/policy.yaml
#   sed s/nginx:1.27/nginx:1.28-crash/ examples/quickstart/app.yaml | berth apply -f - --wait
apiVersion: berth.dev/v1alpha1
kind: RolloutPolicy
metadata:
  name: hello
  namespace: default
spec:
  subscription: hello
  onFailure: RollBack
  progressDeadline: 2m
  stages:
    - name: canary
      clusterAffinity:
        matchLabels:
          topology.kubernetes.io/region: us-east
      soak: 15s
    - name: rest
      clusterAffinity: {}
      maxConcurrent: 25%
      requireApproval: true
