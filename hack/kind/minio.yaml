# A single MinIO for trying Evenfold out. hack/kind-setup.sh fills in the image
# and creates the Secret. Its data lives on the control plane node, so it
# outlasts the pod.
apiVersion: apps/v1
kind: Deployment
metadata: {name: minio, namespace: minio}
spec:
  strategy: {type: Recreate}
  selector:
    matchLabels: {app: minio}
  template:
    metadata:
      labels: {app: minio}
    spec:
      enableServiceLinks: false
      nodeSelector: {node-role.kubernetes.io/control-plane: ""}
      containers:
        - name: minio
          image: MINIO_IMAGE
          command: [minio, server, --quiet, /data]
          env:
            - name: MINIO_ROOT_USER
              valueFrom:
                secretKeyRef: {name: s3, key: AWS_ACCESS_KEY_ID}
            - name: MINIO_ROOT_PASSWORD
              valueFrom:
                secretKeyRef: {name: s3, key: AWS_SECRET_ACCESS_KEY}
            - {name: MINIO_UPDATE, value: "off"}
            - {name: MINIO_BROWSER, value: "off"}
          readinessProbe:
            httpGet: {path: /minio/health/cluster, port: 9000}
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 10
          volumeMounts:
            - {name: data, mountPath: /data}
      volumes:
        - name: data
          hostPath: {path: /var/lib/evenfold-minio, type: DirectoryOrCreate}
---
apiVersion: v1
kind: Service
metadata: {name: minio, namespace: minio}
spec:
  type: NodePort
  selector: {app: minio}
  ports:
    - {port: 9000, nodePort: 30900}
