#!/usr/bin/env bash
# Creates the kind cluster "evenfold" with the operator, MinIO and the sample
# input. Run it again to load a new build. KIND_NODE_IMAGE and MINIO_IMAGE
# choose other images.
set -euo pipefail
cd "$(dirname "$0")/.."

readonly cluster=evenfold image=evenfold:dev
readonly minio_image=${MINIO_IMAGE:-quay.io/minio/minio:RELEASE.2025-09-07T16-13-09Z}

step() { echo "==> $*"; }
die() {
  echo "kind-setup: $*" >&2
  exit 1
}
kube() { kubectl --context "kind-$cluster" "$@"; }
apply() { kube create "$@" --dry-run=client -o yaml | kube apply -f - >/dev/null; }
minio_url() { echo "http://$(docker port "$cluster-control-plane" 30900)"; }

# s3 PATH [CURL ARGUMENTS] sends a signed request to MinIO.
s3() {
  curl --silent --fail --output /dev/null --aws-sigv4 aws:amz:us-east-1:s3 --user "evenfold:$password" \
    --header 'x-amz-content-sha256: UNSIGNED-PAYLOAD' "${@:2}" "$(minio_url)/$1"
}

check_tools() {
  local tool missing=()
  for tool in docker kind kubectl go make curl; do
    command -v "$tool" >/dev/null || missing+=("$tool")
  done
  ((${#missing[@]} == 0)) || die "install these first: ${missing[*]}"
  docker info >/dev/null 2>&1 || die "cannot reach the Docker engine; is it running?"
}

create_cluster() {
  if grep -qx "$cluster" <<<"$(kind get clusters 2>/dev/null)"; then
    kind export kubeconfig --name "$cluster"
  else
    kind create cluster --name "$cluster" --config hack/kind/cluster.yaml ${KIND_NODE_IMAGE:+--image "$KIND_NODE_IMAGE"}
  fi
}

install_minio() {
  # The nodes pull an image that this machine does not hold.
  if docker image inspect "$minio_image" >/dev/null 2>&1; then
    kind load docker-image --name "$cluster" "$minio_image"
  fi
  apply namespace minio
  local namespace
  password=$(kube -n minio get secret s3 --ignore-not-found -o go-template='{{.data.AWS_SECRET_ACCESS_KEY | base64decode}}')
  password=${password:-$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')}
  for namespace in minio default; do
    printf 'AWS_ACCESS_KEY_ID=evenfold\nAWS_SECRET_ACCESS_KEY=%s\n' "$password" |
      apply secret generic s3 -n "$namespace" --from-env-file /dev/stdin
  done
  sed "s|MINIO_IMAGE|$minio_image|" hack/kind/minio.yaml | kube apply -f - >/dev/null
}

install_operator() {
  kind load docker-image --name "$cluster" "$image"
  kubectl kustomize hack/kind | sed "s|IMAGE_ID|$(docker image inspect -f '{{.Id}}' "$image")|" | kube apply -f - >/dev/null
}

upload_samples() {
  # The node's port opens a moment after MinIO is ready.
  s3 "" --retry 30 --retry-delay 1 --retry-all-errors || die "cannot reach MinIO at $(minio_url)"
  s3 data --head || s3 data --show-error --request PUT
  local file
  for file in LICENSE docs/*.md; do
    s3 "data/books/${file##*/}" --show-error --upload-file "$file"
  done
}

check_tools
step "Building $image"
make --no-print-directory image IMAGE="$image" GOARCH="$(docker version -f '{{.Server.Arch}}')"
step "Creating the cluster"
create_cluster
step "Installing MinIO and the operator"
install_minio
install_operator
kube -n minio rollout status deployment/minio --timeout 5m
kube -n evenfold-system rollout status deployment/evenfold --timeout 5m
step "Uploading the sample input to s3://data/"
upload_samples

cat <<END

The cluster is ready, and kubectl now points at it. Run a job:

  kubectl apply -f config/samples/wordcount.yaml
  kubectl wait --for=condition=Complete mrj/wordcount --timeout=2m

Read its output:

  make build && bin/evenfold cat wordcount | head

MinIO is at $(minio_url), with the keys in the Secret s3.
Remove everything with: kind delete cluster --name $cluster
END
