# A component for the kustomization that installs Argo CD: it adds the health check to argocd-cm.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
configMapGenerator:
  - name: argocd-cm
    behavior: merge
    files:
      - resource.customizations.health.evenfold.dev_MapReduceJob=health.lua
