{{- if .Values.agent.enabled }}
{{- $me := list . "agent" }}
{{- $name := include "berth.globalName" $me }}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "berth.metadata" $me | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ quote $name }}
rules:
  # For its reports, and to say why a workload is not ready.
  - apiGroups: [""]
    resources: [nodes, pods, namespaces, events]
    verbs: [get, list, watch]
  - apiGroups: [autoscaling]
    resources: [horizontalpodautoscalers]
    verbs: [list, watch]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [get, list, watch, create]
  # It installs the kinds of its inventory and of node policies.
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames:
      - appliedmanifestworks.work.open-cluster-management.io
      - nodeassignmentgroups.assignments.kube-valet.io
      - podassignmentrules.assignments.kube-valet.io
      - clusterpodassignmentrules.assignments.kube-valet.io
      - clusterpodplacementconfigs.multiarch.openshift.io
    verbs: [update]
  - apiGroups: [work.open-cluster-management.io]
    resources: [appliedmanifestworks, appliedmanifestworks/status]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [berth-nodes]
    verbs: [get, list, watch, update, delete]
  # Node groups, pod rules and pod placement.
  - apiGroups: [assignments.kube-valet.io, multiarch.openshift.io]
    resources: ["*"]
    verbs: [get, list, watch, update, patch]
  - apiGroups: [""]
    resources: [nodes]
    verbs: [update, patch]
  # It creates pods only as a dry run, to see whether its webhook is called.
  - apiGroups: [""]
    resources: [pods]
    verbs: [create, update, patch]
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
  # Pull secrets, to inspect private images.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get]
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [berth-registries]
    verbs: [list, watch]
  - apiGroups: [admissionregistration.k8s.io, coordination.k8s.io]
    resources: [mutatingwebhookconfigurations, leases]
    verbs: [create]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations]
    resourceNames: [berth-pods]
    verbs: [get, list, watch, update, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ quote $name }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ quote $name }} }
{{ include "berth.subjects" $me }}
{{- with .Values.agent.deliveryRole }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  # A binding's role cannot be changed, so another role makes another binding.
  name: {{ printf "%s:%s" $name . | quote }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ quote . }} }
{{ include "berth.subjects" $me }}
{{- end }}
{{- end }}
