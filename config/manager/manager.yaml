# Generated from charts/evenfold by make generate. Do not edit.
---
apiVersion: v1
kind: Service
metadata:
  name: evenfold-metrics
  namespace: evenfold-system
  labels:
    app.kubernetes.io/name: evenfold
    app.kubernetes.io/instance: evenfold
spec:
  selector:
    app.kubernetes.io/name: evenfold
    app.kubernetes.io/instance: evenfold
  ports:
    - {name: metrics, port: 8080, targetPort: metrics}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: evenfold
  namespace: evenfold-system
  labels:
    app.kubernetes.io/name: evenfold
    app.kubernetes.io/instance: evenfold
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: evenfold
      app.kubernetes.io/instance: evenfold
  template:
    metadata:
      labels:
        app.kubernetes.io/name: evenfold
        app.kubernetes.io/instance: evenfold
    spec:
      serviceAccountName: evenfold
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: manager
          image: evenfold:dev
          args:
            - --name=evenfold
            - --namespace=$(POD_NAMESPACE)
            - --worker-image=$(WORKER_IMAGE)
          env:
            - name: WORKER_IMAGE
              value: evenfold:dev
            - name: POD_NAMESPACE
              valueFrom:
                fieldRef: {fieldPath: metadata.namespace}
          ports:
            - {name: metrics, containerPort: 8080}
            - {name: probes, containerPort: 8081}
          livenessProbe:
            httpGet: {path: /healthz, port: probes}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: probes}
            periodSeconds: 2
            timeoutSeconds: 5
          resources:
            limits:
              memory: 512Mi
            requests:
              cpu: 100m
              memory: 128Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
