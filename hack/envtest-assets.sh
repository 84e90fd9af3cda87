#!/usr/bin/env bash
# Prints the folder that holds kube-apiserver and etcd for the operator's tests,
# fetching them first if they are missing.
set -euo pipefail

readonly kubernetes=1.34
readonly folder=${XDG_CACHE_HOME:-$HOME/.cache}/evenfold/envtest-$kubernetes

if command -v micromamba >/dev/null; then
  [[ -x $folder/bin/kube-apiserver ]] ||
    micromamba create -y -q -p "$folder" -c conda-forge "kubernetes-server=$kubernetes" etcd >&2
  echo "$folder/bin"
else
  go run sigs.k8s.io/controller-runtime/tools/setup-envtest@v0.25.3 use -p path "$kubernetes.x"
fi
