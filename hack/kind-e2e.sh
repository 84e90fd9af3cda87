#!/usr/bin/env bash
# Runs test/e2e on the cluster of hack/kind-setup.sh. Arguments go to `go test`.
set -euo pipefail
cd "$(dirname "$0")/.."

readonly cluster=evenfold

# The tests get a kubeconfig that holds no other cluster.
KUBECONFIG=$(mktemp)
trap 'rm -f "$KUBECONFIG"' EXIT
kind get kubeconfig --name "$cluster" >"$KUBECONFIG"

# The nodes pull the images that this machine does not hold.
for image in ${E2E_SHELL_IMAGE:-} ${E2E_PYTHON_IMAGE:-} ${E2E_SEAWEEDFS_IMAGE:-}; do
  if docker image inspect "$image" >/dev/null 2>&1; then kind load docker-image --name "$cluster" "$image"; fi
done

secret() { kubectl get secret s3 -o go-template="{{.data.$1 | base64decode}}"; }

export KUBECONFIG
AWS_ACCESS_KEY_ID=$(secret AWS_ACCESS_KEY_ID) \
AWS_SECRET_ACCESS_KEY=$(secret AWS_SECRET_ACCESS_KEY) \
AWS_ENDPOINT_URL=http://$(docker port "$cluster-control-plane" 30900) \
E2E_POD_ENDPOINT=http://minio.minio.svc:9000 \
E2E_LOAD_IMAGE="kind load image-archive --name $cluster" \
E2E_SPARE_NODE=$cluster-worker \
E2E_NODE_OFF="docker kill $cluster-worker" \
E2E_NODE_ON="docker start $cluster-worker" \
E2E_RESTART_STORE="kubectl -n minio delete pod -l app=minio --now" \
  go test -tags e2e -count 1 -timeout 30m -parallel 4 ./test/e2e "$@"
