package manifest_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/client-go/kubernetes"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/yaml"

	"github.com/evenfold/evenfold/internal/manifest"
)

// Each case is a line of a spec, and the field that both must refuse, if any.
var specCases = [][2]string{
	{`reducers: 3`, ""},
	{`reducers: 3.0`, ""},
	{`reducers: 010`, ""},
	{`reducers: null`, ""},
	{`reducers: 2.5`, "reducers"},
	{`reducers: "3"`, "reducers"},
	{`reducers: -1`, "reducers"},
	{`reducers: 99999999999`, "reducers"},
	{`reducres: 3`, "reducres"},
	{`Reducers: 3`, "Reducers"},
	{`splitSize: 64Mi`, ""},
	{`splitSize: 1e6`, ""},
	{`splitSize: 64MB`, "splitSize"},
	{`splitSize: 0`, "splitSize"},
	{`speculation: off`, ""},
	{`speculation: "false"`, "speculation"},
	{`deadline: 1h30m`, ""},
	{`deadline: 1d`, "deadline"},
	{`deadline: 60`, "deadline"},
	{`progressTimeout: 5ms`, "progressTimeout"},
	{`runID: 2027-01-02`, ""},
	{`runID: 7`, "runID"},
	{`runID: ` + strings.Repeat("é", 253), ""},
	{`runID: ` + strings.Repeat("e", 254), "runID"},
	{`mapper: {builtin: words, args: {lowercase: "true", separators: null, 1: x}}`, ""},
	{`mapper: {builtin: words, args: {lowercase: yes}}`, "lowercase"},
	{`mapper: {builtin: wrods}`, "mapper.builtin"},
	{`mapper: {builtin: words, function: f}`, "mapper"},
	{`mapper: {command: [cat]}`, "image"},
	{"mapper: &cat {command: [cat]}\nreducer: {<<: *cat, hotKeys: {split: Concatenate}}\nimage: busybox", ""},
	{"mapper: {command: []}\nimage: busybox", "command"},
	{"mapper: {command: cat}\nimage: busybox", "command"},
	{"reducer: {command: [cat], hotKeys: {split: Merge}}\nimage: busybox", "hotKeys.merge"},
	{"reducer: {command: [cat]}\nimage: busybox\nreducers: 2\npartitioner: {strategy: Salted}", "strategy"},
	{`reducer: {builtin: join}`, "inputs"},
	{"reducer: {builtin: sum}\nreducers: 0", "reducer"},
	{`partitioner: {}`, ""},
	{`partitioner: {strategy: hash}`, "strategy"},
	{`partitioner: {strategy: Hash}`, "reducers"},
	{"partitioner: {strategy: Rules, rules: [{keys: [the], reducers: [0]}]}\nreducers: 2", ""},
	{"partitioner: {strategy: Rules, rules: [{keys: [the], reducers: [2]}]}\nreducers: 2", "rules"},
	{`key: {}`, ""},
	{`key: {fields: 2}`, "groupFields"},
	{`inputs: []`, "inputs"},
	{`inputs: [null]`, "inputs[0]"},
	{`inputs: [{}]`, "uri"},
	{`inputs: [{uri: /local}]`, "inputs"},
	{`inputs: [{uri: "s3://a/b", format: CSV, csv: {}}]`, ""},
	{`inputs: [{uri: "s3://a/b", csv: {}}]`, "csv"},
	{`inputs: [{uri: "s3://a/b", format: FixedLength, fixedLength: {recordBytes: 10, keyBytes: 11}}]`, "keyBytes"},
	{`output: null`, "output"},
	{`storage: {endpoint: "minio:9000"}`, "endpoint"},
	{`storage: {region: eu-west-1, locality: {matchLabels: {}}}`, "matchLabels"},
	{`files: [{name: a, content: x}, {name: a, content: z}]`, "files"},
	{`files: [{name: ../a, content: x}]`, "name"},
	{`env: [{name: A, valueFrom: {secretKeyRef: {name: s, key: k}}}]`, ""},
	{`map: {slots: 2, resources: {limits: {memory: 1Gi, cpu: 2}}}`, ""},
	{`map: {resources: {limits: {memory: 1GB}}}`, "memory"},
	{`map: {resources: {claims: [{name: a}, {name: a}]}}`, "claims[1]"},
	{`pod: {tolerations: [{operator: Exists}], labels: {team: data}}`, ""},
	{`pod: {volumes: [{name: v, emptydir: {}}]}`, "emptydir"},
}

func TestAgreesWithTheAPIServer(t *testing.T) {
	environment := envtest.Environment{CRDDirectoryPaths: []string{"../../config/crd"}, ErrorIfCRDPathMissing: true}
	config, err := environment.Start()
	if err != nil {
		t.Fatalf("starting an API server (make test fetches one): %v", err)
	}
	t.Cleanup(func() { _ = environment.Stop() })
	api := kubernetes.NewForConfigOrDie(config).RESTClient()

	for _, c := range specCases {
		text, field := manifestWith(c[0]), c[1]
		body, err := yaml.YAMLToJSON(text)
		if err != nil {
			t.Fatal(err)
		}
		reply := api.Post().AbsPath("apis", manifest.APIVersion, "namespaces/default/mapreducejobs").
			Param("dryRun", "All").Param("fieldValidation", "Strict").Body(body).Do(t.Context())
		file, err := manifest.Read(text, manifest.Options{Cluster: true})
		for judge, err := range map[string]error{"the API server": reply.Error(), "Read": err} {
			if (err == nil) != (field == "") || err != nil && !strings.Contains(err.Error(), field) {
				t.Errorf("%s: %s says %v, want a fault in %q", c[0], judge, err, field)
			}
		}
		stored, rawErr := reply.Raw()
		if err != nil || rawErr != nil {
			continue
		}
		var want manifest.Job
		if err := json.Unmarshal(stored, &want); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(&want, file.Jobs[0]); diff != "" {
			t.Errorf("%s: the API server stores another job (-) than Read gives (+): %s", c[0], diff)
		}
	}
}

// manifestWith returns a job with the given lines in its spec, and the required fields that they lack.
func manifestWith(lines string) []byte {
	for _, required := range []string{`storage: {region: eu-west-1}`, `inputs: [{uri: "s3://a/in"}]`, `output: {uri: "s3://a/out"}`} {
		if name, _, _ := strings.Cut(required, " "); !strings.HasPrefix(lines, name) {
			lines += "\n" + required
		}
	}
	return []byte("apiVersion: evenfold.dev/v1alpha1\nkind: MapReduceJob\nmetadata: {name: job}\nspec:\n  " + strings.ReplaceAll(lines, "\n", "\n  "))
}
