// Package crd holds the MapReduceJob definition, so that programs can check a
// manifest against the schema that the API server uses.
package crd

import _ "embed" // for go:embed

// YAML is the CustomResourceDefinition.
//
//go:embed evenfold.dev_mapreducejobs.yaml
var YAML []byte
