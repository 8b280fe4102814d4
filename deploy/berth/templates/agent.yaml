{{- if .Values.agent.enabled }}
{{- $me := list . "agent" }}
{{- $agent := .Values.agent }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "berth.metadata" $me | nindent 2 }}
spec:
  # A cluster has one agent at a time.
  replicas: 1
  strategy: { type: Recreate }
  selector:
    matchLabels:
      {{- include "berth.selector" $me | nindent 6 }}
  template:
    metadata:
      {{- include "berth.podMetadata" $me | nindent 6 }}
    spec:
      {{- include "berth.pod" $me | nindent 6 }}
      containers:
        - {{- include "berth.container" $me | nindent 10 }}
          args:
            - agent
            - --kubeconfig=/hub/kubeconfig
            - --metrics-listen=0.0.0.0:{{ .Values.metricsPort }}
            - --webhook-listen=0.0.0.0:{{ $agent.webhookPort }}
            - --webhook-service={{ .Release.Namespace }}/{{ include "berth.name" $me }}
            {{- range $agent.extraArgs }}
            - {{ quote . }}
            {{- end }}
          env:
            - { name: BERTH_LOG_LEVEL, value: {{ quote .Values.logLevel }} }
          ports:
            - { name: metrics, containerPort: {{ .Values.metricsPort }} }
            - { name: webhook, containerPort: {{ $agent.webhookPort }} }
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
            - { name: hub, mountPath: /hub, readOnly: true }
      volumes:
        - { name: tmp, emptyDir: {} }
        - { name: hub, secret: { secretName: {{ quote $agent.hubSecret }} } }
---
apiVersion: v1
kind: Service
metadata:
  {{- include "berth.metadata" $me | nindent 2 }}
spec:
  selector:
    {{- include "berth.selector" $me | nindent 4 }}
  ports:
    - { name: webhook, port: 443, targetPort: webhook }
{{- end }}
