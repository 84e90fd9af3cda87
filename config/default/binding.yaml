# Generated from charts/evenfold by make generate. Do not edit.
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: evenfold-operator
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: evenfold-operator}
subjects:
  - kind: ServiceAccount
    name: evenfold
    namespace: evenfold-system
