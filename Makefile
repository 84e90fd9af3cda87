IMAGE ?= evenfold:dev
GOARCH ?= $(shell go env GOARCH)
TESTFLAGS ?=

export CGO_ENABLED := 0
SHELL := bash
.SHELLFLAGS := -euo pipefail -c

.PHONY: build image dist test test-e2e generate lint

# Puts evenfold, manager and worker in bin/.
build:
	go build -o bin/ ./cmd/...

# Builds the one image that holds the operator and the worker.
image:
	GOOS=linux GOARCH=$(GOARCH) go build -ldflags '-s -w' -o bin/image/ ./cmd/manager ./cmd/worker
	docker build -q -t $(IMAGE) -f Dockerfile bin/image

# Renders the whole install into one file.
dist:
	mkdir -p dist
	kubectl kustomize config/default | sed 's|evenfold:dev|$(IMAGE)|' >dist/install.yaml

# Runs every test that needs no cluster.
test:
	KUBEBUILDER_ASSETS=$${KUBEBUILDER_ASSETS:-$$(hack/envtest-assets.sh)} go test $(TESTFLAGS) ./...

# Runs the tests in real pods, on the kind cluster of hack/kind-setup.sh.
test-e2e:
	hack/kind-setup.sh
	hack/kind-e2e.sh $(TESTFLAGS)

# Rewrites what is derived: deep copies and the CRD from the Go types, config/ from the chart.
generate:
	hack/generate.sh

lint:
	go vet -tags e2e ./...
	golangci-lint run ./...
	shellcheck hack/*.sh .ci/run
	helm lint --quiet charts/evenfold
	git ls-files -z '*.py' | xargs -0 ruff check
	git ls-files -z '*.py' | xargs -0 -n1 mypy --strict
