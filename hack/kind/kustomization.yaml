# The default install, kept on the control plane node so that the other can be powered off.
resources:
  - ../../config/default
patches:
  - target: {kind: Deployment}
    patch: |
      - op: add
        path: /spec/template/spec/nodeSelector
        value: {node-role.kubernetes.io/control-plane: ""}
