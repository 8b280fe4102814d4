{{/* Each takes a list of the chart's context and the component, "server" or "agent". */}}
{{- define "berth.name" -}}
{{ printf "%s-%s" ((index . 0).Release.Name | trunc 46 | trimSuffix "-") (index . 1) }}
{{- end }}

{{/* For cluster-scoped objects, which must not meet those of another release or of `berth install`. */}}
{{- define "berth.globalName" -}}
{{ (index . 0).Release.Namespace }}:{{ include "berth.name" . }}
{{- end }}

{{- define "berth.selector" -}}
app.kubernetes.io/name: berth
app.kubernetes.io/instance: {{ (index . 0).Release.Name | quote }}
app.kubernetes.io/component: {{ index . 1 }}
{{- end }}

{{- define "berth.metadata" -}}
name: {{ include "berth.name" . }}
namespace: {{ (index . 0).Release.Namespace | quote }}
labels:
  {{- include "berth.selector" . | nindent 2 }}
{{- end }}

{{- define "berth.subjects" -}}
subjects:
  - kind: ServiceAccount
    name: {{ include "berth.name" . }}
    namespace: {{ (index . 0).Release.Namespace | quote }}
{{- end }}

{{- define "berth.podMetadata" -}}
{{- $values := (index . 0).Values -}}
labels:
  {{- include "berth.selector" . | nindent 2 }}
annotations:
  {{- $scrape := dict "prometheus.io/scrape" "true" "prometheus.io/port" (toString $values.metricsPort) }}
  {{- merge (deepCopy $values.podAnnotations) $scrape | toYaml | nindent 2 }}
{{- end }}

{{- define "berth.pod" -}}
{{- $values := (index . 0).Values -}}
serviceAccountName: {{ include "berth.name" . }}
# A Service named berth would otherwise fill the environment with BERTH_ variables.
enableServiceLinks: false
imagePullSecrets: {{ toJson $values.image.pullSecrets }}
nodeSelector: {{ toJson $values.nodeSelector }}
tolerations: {{ toJson $values.tolerations }}
securityContext:
  runAsNonRoot: true
  seccompProfile: { type: RuntimeDefault }
{{- end }}

{{- define "berth.container" -}}
{{- $root := index . 0 -}}
name: {{ index . 1 }}
image: {{ printf "%s:%s" $root.Values.image.repository ($root.Values.image.tag | default $root.Chart.AppVersion | toString) | quote }}
imagePullPolicy: {{ $root.Values.image.pullPolicy }}
resources: {{ toJson (index $root.Values (index . 1)).resources }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: { drop: [ALL] }
startupProbe:
  httpGet: { path: /livez, port: metrics }
  periodSeconds: 2
  failureThreshold: 60
livenessProbe:
  httpGet: { path: /livez, port: metrics }
  timeoutSeconds: 10
  failureThreshold: 6
readinessProbe:
  httpGet: { path: /readyz, port: metrics }
  periodSeconds: 5
  timeoutSeconds: 5
{{- end }}
