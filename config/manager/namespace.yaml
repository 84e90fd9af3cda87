apiVersion: v1
kind: Namespace
metadata:
  name: evenfold-system
  labels:
    pod-security.kubernetes.io/enforce: restricted
