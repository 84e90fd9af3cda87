# The default install, kept on the control plane node so that the other can be powered off.
resources:
  - ../../config/default
patches:
  - target: {kind: Deployment}
    patch: |
      - op: add
        path: /spec/template/spec/nodeSelector
        value: {node-role.kubernetes.io/control-plane: ""}
      # The tag never changes, so hack/kind-setup.sh puts the image's id here to roll out a new build.
      - op: add
        path: /spec/template/metadata/annotations
        value: {evenfold.dev/image-id: IMAGE_ID}
