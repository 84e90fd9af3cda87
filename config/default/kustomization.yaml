# Runs the jobs of every namespace.
resources:
  - ../crd
  - ../rbac
  - ../manager
  - binding.yaml
