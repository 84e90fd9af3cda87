resources:
  - namespace.yaml
  - manager.yaml
configurations:
  - images.yaml
