apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
data:
  MAX_MEMORY: {{ .Values.maxMemory | quote }}
---
apiVersion: v1
kind: Secret
metadata:
  name: {{ .Release.Name }}
data:
  PASSWORD: {{ .Values.password | toString | b64enc | quote }}
