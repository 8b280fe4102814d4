export const NEW_GROUP = `apiVersion: assignments.kube-valet.io/v1alpha1
kind: NodeAssignmentGroup
metadata:
  name: roles
spec:
  targetLabels:
    kubernetes.io/os: linux
  assignments:
    - name: edge
      numDesired: 1
      mode: LabelOnly # or LabelAndTaint
  defaultAssignment:
    name: rest
`;
