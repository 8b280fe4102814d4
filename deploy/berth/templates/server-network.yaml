{{- if .Values.server.enabled }}
{{- $me := list . "server" }}
{{- $server := .Values.server }}
{{- if $server.publicUrl }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "berth.metadata" $me | nindent 2 }}
spec:
  selector:
    {{- include "berth.selector" $me | nindent 4 }}
  ports:
    - name: console
      port: {{ if $server.tlsSecret }}443{{ else }}80{{ end }}
      targetPort: console
{{- end }}
{{- if $server.ingress.enabled }}
{{- $host := (urlParse $server.publicUrl).hostname }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "berth.metadata" $me | nindent 2 }}
  annotations: {{ toJson $server.ingress.annotations }}
spec:
  {{- with $server.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  tls:
    - hosts: [{{ quote $host }}]
      {{- with $server.ingress.tlsSecret }}
      secretName: {{ quote . }}
      {{- end }}
  rules:
    - host: {{ quote $host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: { name: {{ include "berth.name" $me }}, port: { name: console } }
{{- end }}
{{- if $server.webhook.url }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "berth.metadata" (list . "webhook") | nindent 2 }}
spec:
  type: {{ $server.webhook.serviceType }}
  # Only the replica that runs the agents answers.
  selector:
    {{- include "berth.selector" $me | nindent 4 }}
    berth.dev/leader: "true"
  ports:
    - { name: webhook, port: 443, targetPort: webhook }
{{- end }}
{{- end }}
