{{- if .Values.installCRD }}
{{- /* Deleting the CRD would delete every job, so it outlives the release. */}}
{{- $crd := .Files.Get "files/crd.yaml" | fromYaml }}
{{- $_ := set $crd.metadata.annotations "helm.sh/resource-policy" "keep" }}
{{ toYaml $crd }}
{{- end }}
