# Lets an overlay's `images` reach WORKER_IMAGE too.
images:
  - kind: Deployment
    path: spec/template/spec/containers[]/env[]/value
