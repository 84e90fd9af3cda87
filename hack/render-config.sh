#!/usr/bin/env bash
# Renders the Helm chart, which is the source of the install, into the files that kustomize reads.
set -euo pipefail
cd "$(dirname "$0")/.."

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
