resources:
  - operator.yaml
  - users.yaml
