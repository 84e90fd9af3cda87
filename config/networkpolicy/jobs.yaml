# Apply in a namespace that runs jobs. Workers then accept no connection, and
# trackers only those of the operator and of the namespace's workers.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: evenfold-jobs
spec:
  podSelector:
    matchExpressions: [{key: evenfold.dev/job, operator: Exists}]
  policyTypes: [Ingress]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: evenfold-trackers
spec:
  podSelector:
    matchLabels: {evenfold.dev/role: tracker}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 7077}]
      from:
        - podSelector:
            matchExpressions: [{key: evenfold.dev/job, operator: Exists}]
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: evenfold-system}
          podSelector:
            matchLabels: {app.kubernetes.io/name: evenfold}
