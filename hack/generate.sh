#!/usr/bin/env bash
# Derives the deep copies and the CRD from the Go types, and the files that kustomize reads from the Helm chart.
set -euo pipefail
cd "$(dirname "$0")/.."

readonly crd=config/crd/evenfold.dev_mapreducejobs.yaml

go tool controller-gen object paths=./api/... paths=./internal/job
go tool controller-gen crd:maxDescLen=240,generateEmbeddedObjectMeta=true paths=./api/... output:crd:stdout |
  awk -f hack/tighten-crd.awk >"$crd.new"
mv "$crd.new" "$crd"
cp "$crd" charts/evenfold/files/crd.yaml

# render FILE TEMPLATE [HELM ARGUMENTS]
render() {
  {
    echo "# Generated from charts/evenfold by make generate. Do not edit."
    helm template evenfold charts/evenfold --namespace evenfold-system --show-only "templates/$2" "${@:3}" |
      sed -e '/^# Source:/d' -e '/^$/d'
  } >"config/$1"
}

render manager/manager.yaml manager.yaml
render rbac/operator.yaml operator-rbac.yaml
render rbac/users.yaml user-roles.yaml
render default/binding.yaml binding.yaml
render confined/binding.yaml binding.yaml --set 'namespaces={default}'
