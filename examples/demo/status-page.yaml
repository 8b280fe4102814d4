# Whole objects for one cluster: the one in whose hub namespace the work is.
apiVersion: work.open-cluster-management.io/v1
kind: ManifestWork
metadata:
  name: status-page
  namespace: member-1
spec:
  workload:
    manifests:
      - apiVersion: v1
        kind: Namespace
        metadata:
          name: status
      - apiVersion: v1
        kind: ConfigMap
        metadata:
          name: notice
          namespace: status
        data:
          text: All systems are running.
      - apiVersion: apps/v1
        kind: Deployment
        metadata:
          name: status-page
          namespace: status
        spec:
          replicas: 1
          selector:
            matchLabels:
              app: status-page
          template:
            metadata:
              labels:
                app: status-page
            spec:
              containers:
                - name: page
                  image: registry.example/platform/status-page:2.3.0
  manifestConfigs:
    # Whoever is on call edits the notice on the cluster, so Berth only creates it.
    - resourceIdentifier: { resource: configmaps, namespace: status, name: notice }
      updateStrategy:
        type: CreateOnly
    - resourceIdentifier: { group: apps, resource: deployments, namespace: status, name: "*" }
      feedbackRules:
        - type: WellKnownStatus
