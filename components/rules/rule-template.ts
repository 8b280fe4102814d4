export const NEW_RULE = `apiVersion: assignments.kube-valet.io/v1alpha1
kind: ClusterPodAssignmentRule
metadata:
  name: training
spec:
  # New pods with all of these labels, in any namespace.
  targetLabels:
    workload: training
  scheduling:
    # A tainted assignment takes both the selector and the toleration.
    nodeSelector:
      nag.assignments.kube-valet.io/pools: batch
    tolerations:
      - key: nag.assignments.kube-valet.io/pools
        value: batch
`;
