apiVersion: kind.x-k8s.io/v1alpha4
kind: Cluster
nodes:
  - role: control-plane
    # Jobs run on both nodes.
    kubeadmConfigPatches:
      - |
        kind: InitConfiguration
        nodeRegistration:
          taints: []
    # MinIO, on a free port of this machine's loopback address.
    extraPortMappings:
      - {containerPort: 30900, listenAddress: 127.0.0.1}
  - role: worker
