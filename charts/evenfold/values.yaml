# The image of `make image`. It holds the operator, and the worker that jobs' pods run.
image: evenfold:dev
imagePullSecrets: []

# The namespaces whose jobs the operator runs. It gets no rights in any other.
# Empty means the whole cluster.
namespaces: []

# One replica leads and the others stand by.
replicas: 1

# Whether this release installs the CRD. Only one release in a cluster can.
installCRD: true

resources:
  requests: {cpu: 100m, memory: 128Mi}
  limits: {memory: 512Mi}

podAnnotations: {}
priorityClassName: ""
nodeSelector: {}
tolerations: []
affinity: {}
