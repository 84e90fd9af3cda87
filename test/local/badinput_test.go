package local

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/evenfold/evenfold/internal/store"
	"github.com/evenfold/evenfold/internal/store/storetest"
)

func TestBadManifestIsRefusedByField(t *testing.T) {
	w := newWorkspace(t)
	w.write("in", "a b\n")
	for spec, field := range map[string]string{
		"reduccers: 3":             "job.yaml:5: spec.reduccers",
		"reducers: -1":             "spec.reducers",
		"mapper: {builtin: wrods}": "spec.mapper.builtin",
		"mapper: {builtin: words, args: {lower: x}}":                "lower",
		"mapper: {function: tokenize}":                              "tokenize",
		"map: {resources: {limits: {memory: 512}}}":                 "spec.map.resources.limits.memory",
		"inputs: [{uri: 'hdfs://name/in'}]":                         "hdfs://name/in",
		"inputs: [{uri: 's3://data/in'}]":                           "storage.endpoint",
		"files: [{name: a.py, configMap: code}]":                    "spec.files[0]",
		"dependsOn: [{name: job}]":                                  "dependsOn",
		"env: [{name: TOKEN, valueFrom: {secretKeyRef: {key: k}}}]": "set TOKEN",
	} {
		w.job("job", spec)
		w.wantFailure("evenfold run job.yaml", field)
		w.sh("! ls out/part-* out/_SUCCESS")
	}
	w.wantFailure("evenfold run missing.yaml", "missing.yaml")
}

func TestFailedRunLeavesTheEarlierOutput(t *testing.T) {
	w := newWorkspace(t)
	w.write("in/a", "x\t1\n")
	w.write("bad/a", "x\t1\ny\tmany\n")
	w.job("job", "reducer: {builtin: sum}")
	w.job("other", "")
	w.sh("evenfold run job.yaml; mkdir empty")
	w.unchanged("out", func() {
		w.wantFailure("evenfold run job.yaml -i nothing", "nothing")
		w.wantFailure("evenfold run job.yaml -i empty", "empty")
		w.wantFailure("evenfold run job.yaml -i 'in/*.csv'", "in/*.csv")
		w.wantFailure("evenfold run job.yaml -i bad", "many")
		w.wantFailure("evenfold run other.yaml", "job", "overwrite")
		w.job("job", "deadline: 1s\nmapper: {command: [sleep, '600']}")
		w.wantFailure("evenfold run job.yaml", "deadline of 1s")
	})
}

func TestOutputNeverLandsOnOtherFiles(t *testing.T) {
	w := newWorkspace(t)
	w.write("in/part-00000", "precious\n")
	w.write("mine/notes", "precious\n")
	w.job("job", "")
	w.job("force", "output: {uri: out, overwrite: true}")
	w.sh("ln -s in alias")
	w.unchanged("mine", func() {
		w.wantFailure("evenfold run job.yaml -o mine", "overwrite")
		w.wantFailure("evenfold run force.yaml -o mine/notes", "mine/notes")
	})
	w.unchanged("in", func() {
		for _, output := range []string{"in", "in/", "alias", "mine/../in", "."} {
			w.wantFailure("evenfold run force.yaml -o "+output, "input")
		}
	})
	w.wantOutput("ls -A . in mine | grep ^_ || true", "")
}

func TestS3(t *testing.T) {
	w := newWorkspace(t)
	server := storetest.NewS3(t)
	must(t, server.Store.Put(t.Context(), "s3://data/in/a", []byte("b a b\n")))
	w.job("job", countWords+"inputs: [{uri: 's3://data/in'}]\noutput: {uri: 's3://data/out'}")
	w.env = append(w.env, "AWS_ENDPOINT_URL="+server.Storage.Endpoint)
	w.wantFailure("evenfold run job.yaml", "no credentials")
	for _, key := range []string{store.AccessKeyID, store.SecretAccessKey} {
		w.env = append(w.env, fmt.Sprintf("%s=%s", key, server.Secret[key]))
	}
	w.wantFailure("AWS_ACCESS_KEY_ID=wrong evenfold run job.yaml", "s3://data/")
	w.wantFailure("evenfold run job.yaml -i s3://missing/in", "s3://missing/in", "bucket does not exist")
	w.wantFailure("evenfold run job.yaml -o s3://missing/out", "s3://missing/out", "bucket does not exist")

	w.sh("evenfold run job.yaml")
	w.wantOutput("evenfold run job.yaml -i s3://data/out -o again >&2; cat again/part-*", "1\t1\n2\t1\na\t1\nb\t1\n")

	server.Inject(func(r *http.Request) storetest.Fault {
		if r.Method == http.MethodPut {
			return storetest.Refuse(http.StatusInsufficientStorage, "XMinioStorageFull")
		}
		return nil
	})
	w.wantFailure("evenfold run job.yaml", "XMinioStorageFull")
	if part, err := server.Store.Get(t.Context(), "s3://data/out/part-00000"); string(part) != "a\t1\nb\t2\n" || server.OpenUploads() > 0 {
		t.Errorf("the output is %q (%v), with %d open uploads", part, err, server.OpenUploads())
	}
}
