{{- if .Values.server.enabled }}
{{- $me := list . "server" }}
{{- $server := .Values.server }}
{{- $isProxied := or $server.behindProxy $server.ingress.enabled }}
{{- if and $server.publicUrl (not (or $server.tlsSecret $isProxied)) }}
{{- fail "server.publicUrl needs server.tlsSecret, server.ingress.enabled or server.behindProxy." }}
{{- end }}
{{- if and (or $server.tlsSecret $isProxied) (not (hasPrefix "https://" $server.publicUrl)) }}
{{- fail "Set server.publicUrl to the https:// address at which users reach the console." }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "berth.metadata" $me | nindent 2 }}
spec:
  replicas: {{ $server.replicas }}
  selector:
    matchLabels:
      {{- include "berth.selector" $me | nindent 6 }}
  template:
    metadata:
      {{- include "berth.podMetadata" $me | nindent 6 }}
    spec:
      {{- include "berth.pod" $me | nindent 6 }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "berth.selector" $me | nindent 14 }}
      containers:
        - {{- include "berth.container" $me | nindent 10 }}
          args:
            - serve
            - --team
            - --port={{ $server.port }}
            - --metrics-listen=0.0.0.0:{{ .Values.metricsPort }}
            {{- with $server.publicUrl }}
            - --listen=0.0.0.0
            - {{ printf "--public-url=%s" . | quote }}
            {{- end }}
            {{- if $server.tlsSecret }}
            - --tls-cert=/tls/tls.crt
            - --tls-key=/tls/tls.key
            {{- end }}
            {{- if $isProxied }}
            - --behind-proxy
            {{- end }}
            {{- with $server.oidc.issuer }}
            - {{ printf "--oidc-issuer=%s" . | quote }}
            - {{ required "server.oidc.issuer needs server.oidc.clientId." $server.oidc.clientId | toString | printf "--oidc-client-id=%s" | quote }}
            {{- end }}
            {{- with $server.webhook.url }}
            - --webhook-listen=0.0.0.0:{{ $server.webhook.port }}
            - {{ printf "--webhook-url=%s" . | quote }}
            - --label-pod={{ $.Release.Namespace }}
            {{- end }}
            {{- range $server.extraArgs }}
            - {{ quote . }}
            {{- end }}
          env:
            - { name: BERTH_LOG_LEVEL, value: {{ quote .Values.logLevel }} }
            - name: BERTH_REPLICA
              valueFrom: { fieldRef: { fieldPath: metadata.name } }
            {{- with $server.oidc.secret }}
            - name: BERTH_OIDC_CLIENT_SECRET
              valueFrom: { secretKeyRef: { name: {{ quote . }}, key: client-secret } }
            {{- end }}
          ports:
            - { name: console, containerPort: {{ $server.port }} }
            - { name: metrics, containerPort: {{ .Values.metricsPort }} }
            {{- if $server.webhook.url }}
            - { name: webhook, containerPort: {{ $server.webhook.port }} }
            {{- end }}
          # Requests keep coming until every proxy has heard that the pod is going.
          lifecycle:
            preStop: { sleep: { seconds: 5 } }
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
            {{- if $server.tlsSecret }}
            - { name: tls, mountPath: /tls, readOnly: true }
            {{- end }}
      volumes:
        - { name: tmp, emptyDir: {} }
        {{- with $server.tlsSecret }}
        - { name: tls, secret: { secretName: {{ quote . }} } }
        {{- end }}
{{- if gt (int $server.replicas) 1 }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "berth.metadata" $me | nindent 2 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      {{- include "berth.selector" $me | nindent 6 }}
{{- end }}
{{- end }}
