resources:
  - evenfold.dev_mapreducejobs.yaml
