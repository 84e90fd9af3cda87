# Runs the jobs of the namespace "default" only. For others, list them in
# --watch and copy the RoleBinding of binding.yaml into each.
resources:
  - ../crd
  - ../rbac
  - ../manager
  - binding.yaml
patches:
  - target: {kind: Deployment}
    patch: |
      - op: add
        path: /spec/template/spec/containers/0/args/-
        value: --watch=default
