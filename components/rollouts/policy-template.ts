import { BERTH } from "@/lib/model/kinds/define";

export function rolloutPolicy(): string {
  return `apiVersion: ${BERTH}
kind: RolloutPolicy
metadata:
  name: storefront
  namespace: shop
spec:
  subscription: storefront
  onFailure: RollBack # or Halt
  progressDeadline: 10m
  # A cluster belongs to the first stage that picks it.
  stages:
    - name: canary
      clusterAffinity:
        matchLabels:
          topology.kubernetes.io/region: us-east
      soak: 1m
    - name: rest
      clusterAffinity: {}
      maxConcurrent: 25%
      requireApproval: true
`;
}
