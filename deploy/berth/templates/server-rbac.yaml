{{- if .Values.server.enabled }}
{{- $me := list . "server" }}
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
  - apiGroups: [apps.clusternet.io, clusters.clusternet.io, work.open-cluster-management.io, berth.dev]
    resources: ["*"]
    verbs: [get, list, watch]
  # What Berth generates.
  - apiGroups: [apps.clusternet.io]
    resources: [bases, descriptions, feedinventories, helmreleases]
    verbs: [create, update, patch, delete]
  - apiGroups: [berth.dev]
    resources: [clusterinventories, feedsnapshots, imageinspections, overriderevisions, subscriptionrevisions]
    verbs: [create, update, patch, delete]
  - apiGroups: [apps.clusternet.io, clusters.clusternet.io, work.open-cluster-management.io, berth.dev]
    resources: ["*/status"]
    verbs: [update, patch]
  # What users write: finalizers, marks and taints, and the deletion of what has run its course.
  - apiGroups: [apps.clusternet.io]
    resources: [subscriptions, globalizations, localizations, helmcharts]
    verbs: [patch]
  - apiGroups: [clusters.clusternet.io, work.open-cluster-management.io]
    resources: [managedclusters, manifestworks]
    verbs: [patch, delete]
  - apiGroups: [berth.dev]
    resources: [approvals, grants, rolloutactions]
    verbs: [patch, delete]
  - apiGroups: [berth.dev]
    resources: [hubs]
    verbs: [reconcile]
  # Sealed Secrets and members' credentials are in each cluster's namespace, which joins create.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get, patch{{ if ne .Release.Namespace "berth-system" }}, create{{ end }}]
  # Before a ManifestWork's objects go, it checks that the whole kind is not being deleted.
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: [manifestworks.work.open-cluster-management.io]
    verbs: [get]
  # A cluster that leaves takes its agent's account along.
  - apiGroups: ["", rbac.authorization.k8s.io]
    resources: [serviceaccounts, rolebindings]
    resourceNames: [berth-agent]
    verbs: [delete]
  {{- if .Values.server.oidc.issuer }}
  - apiGroups: [""]
    resources: [users, groups]
    verbs: [impersonate]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ quote $name }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ quote $name }} }
{{ include "berth.subjects" $me }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ quote $name }}
  # `berth install` makes it.
  namespace: clusternet-reserved
rules:
  - apiGroups: [berth.dev]
    resources: [activityrecords]
    verbs: [create, delete]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, create, update, delete]
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, list, watch, create, update, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ quote $name }}
  namespace: clusternet-reserved
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ quote $name }} }
{{ include "berth.subjects" $me }}
{{- if .Values.server.webhook.url }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  {{- include "berth.metadata" $me | nindent 2 }}
rules:
  # The leader labels its own pod.
  - apiGroups: [""]
    resources: [pods]
    verbs: [patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  {{- include "berth.metadata" $me | nindent 2 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ include "berth.name" $me }} }
{{ include "berth.subjects" $me }}
{{- end }}
{{- end }}
