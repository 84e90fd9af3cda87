{{- define "evenfold.labels" -}}
app.kubernetes.io/name: evenfold
app.kubernetes.io/instance: {{ .Release.Name }}
{{- end }}

{{- define "evenfold.subjects" -}}
subjects:
  - kind: ServiceAccount
    name: {{ .Release.Name }}
    namespace: {{ .Release.Namespace }}
{{- end }}
