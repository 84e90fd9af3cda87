package controllers

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/evenfold/evenfold/config/crd"
)

func TestTheSchemaNamesWhatItRefuses(t *testing.T) {
	t.Parallel()
	for spec, want := range map[string]string{
		`{reducerz: 3}`:               `unknown field "spec.reducerz"`,
		`{reducers: 100001}`:          "spec.reducers",
		`{splitSize: 0}`:              "spec.splitSize",
		`{splitSize: 64MB}`:           "spec.splitSize",
		`{splitSize: 1e30}`:           "spec.splitSize",
		`{map: {maxMemory: "1e1.5"}}`: "spec.map.maxMemory",
		`{pod: {volumes: [{name: v, emptyDir: {sizeLimit: "1e999999999"}}]}}`: "sizeLimit",
		`{pod: {volumes: [{name: v, secret: {defaultMode: 4294967296}}]}}`:    "defaultMode",
		`{deadline: 3d}`:                                      "spec.deadline",
		`{mapper: {builtin: word}}`:                           "spec.mapper.builtin",
		`{reducer: {builtin: add}}`:                           "spec.reducer.builtin",
		`{combiner: {builtin: mean}}`:                         "spec.combiner.builtin",
		`{image: i, mapper: {builtin: words, function: f}}`:   "only one of",
		`{mapper: {command: [cat]}}`:                          "spec.image",
		`{inputs: [{uri: /tmp/in}]}`:                          "must start with s3://",
		`{inputs: [{uri: "s3://a/b", format: FixedLength}]}`:  "spec.inputs[0].fixedLength",
		`{inputs: [{uri: "s3://a/b", format: Custom}]}`:       "spec.inputs[0].function",
		`{storage: {secretName: s3}}`:                         "needs an endpoint",
		`{storage: {endpoint: "http://user:secret@host"}}`:    "spec.storage.endpoint",
		`{partitioner: {strategy: Hash}}`:                     "reducers is required",
		`{reducers: 0, reducer: {builtin: sum}}`:              "map-only",
		`{reducer: {builtin: join}}`:                          "exactly two inputs",
		`{key: {fields: 2}}`:                                  "spec.key.groupFields",
		`{files: [{name: ../x, content: x}]}`:                 "spec.files[0].name",
		`{files: [{name: x, content: x}, {name: x, uri: x}]}`: "must be unique",
		`{env: [{name: EVENFOLD_KEY, value: x}]}`:             "reserved",

		`{reducer: {builtin: sum, hotKeys: {split: Concatenate}}}`:                            "spec.reducer.hotKeys.split",
		`{image: i, reducer: {command: [r], hotKeys: {split: Merge}}}`:                        "spec.reducer.hotKeys.merge",
		`{image: i, reducers: 2, partitioner: {strategy: Salted}, reducer: {command: [r]}}`:   "does not allow",
		`{reducers: 2, partitioner: {strategy: Rules, rules: [{keys: [a], reducers: [2]}]}}`:  "numbered from 0",
		`{reducers: 2, partitioner: {strategy: Rules, rules: [{keys: [a], reducers: [1]}]}}`:  "",
		`{reducers: 2, partitioner: {strategy: Salted}, reducer: {builtin: sum}}`:             "",
		`{image: i, reducer: {function: r, hotKeys: {split: Merge, merge: {builtin: sum}}}}`:  "",
		`{splitSize: 1048576, deadline: 1h30m, files: [{name: __init__.py, content: ""}]}`:    "",
		`{splitSize: 1.5Gi, inputs: [{uri: "s3://a/b", format: CSV, csv: {decimal: ","}}]}`:   "",
		`{image: i, reducers: 2, partitioner: {strategy: Custom, function: p}, runID: again}`: "",
	} {
		j := manifest(t, "j", spec)
		j.SetNamespace("default")
		err := kube.Create(t.Context(), j, client.DryRunAll, client.FieldValidation("Strict"))
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", spec, err, want)
		}
	}
}

func TestShippedManifestsAreValid(t *testing.T) {
	t.Parallel()
	samples, err := filepath.Glob("../config/samples/*.yaml")
	must(t, err)
	for _, file := range append(samples, "../config/networkpolicy/jobs.yaml", "../config/confined/binding.yaml") {
		if err := createAll(file, client.DryRunAll); err != nil {
			t.Errorf("%s: %v", file, err)
		}
	}
}

func TestTheCRDFitsClientSideApplyAndTheChartHasIt(t *testing.T) {
	const annotationLimit = 256 << 10
	applied, err := yaml.YAMLToJSON(crd.YAML)
	must(t, err)
	if len(applied) > annotationLimit*3/4 {
		t.Errorf("the CRD has %d bytes, too near the limit of %d", len(applied), annotationLimit)
	}
	inChart, err := os.ReadFile("../charts/evenfold/files/crd.yaml")
	must(t, err)
	if string(inChart) != string(crd.YAML) {
		t.Error("the chart's CRD is out of date: run make generate")
	}
}
