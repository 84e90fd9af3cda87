package convert_test

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/evenfold/evenfold/internal/convert"
	"github.com/evenfold/evenfold/internal/manifest"
)

// words cuts a command line at spaces, and turns ~ into one.
func words(line string) []string {
	args := strings.Fields(line)
	for i := range args {
		args[i] = strings.ReplaceAll(args[i], "~", " ")
	}
	return args
}

const (
	fieldPartitioner = " -partitioner org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner"
	fieldComparator  = " -D mapreduce.job.output.key.comparator.class=org.apache.hadoop.mapreduce.lib.partition.KeyFieldBasedComparator"
)

func TestWholeLine(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, content := range map[string]string{"map.py": "import sys\nprint('$HOME')\n", "model.bin": "\xff\xfe"} {
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	got, err := convert.Manifest(words(`--image python:3.13 --region=eu-west-1 hadoop jar /opt/hadoop-streaming-3.4.jar
		-D mapred.job.name=Daily~Totals! -Dmy.flag=on -files map.py,model.bin#model,s3a://code/lib.py
		-input s3a://logs/{a,b}/*.gz,s3n://logs/c -output s3a://out/day -mapper python3~map.py~'two~words' -reducer aggregate
		-numReduceTasks 4 -cmdenv LIMIT=10`))
	if err != nil {
		t.Fatal(err)
	}
	want := `apiVersion: evenfold.dev/v1alpha1
kind: MapReduceJob
metadata: {name: daily-totals}
spec:
  image: python:3.13
  storage: {region: eu-west-1}
  inputs:
    - {uri: 's3://logs/{a,b}/*.gz'}
    - {uri: 's3://logs/c'}
  mapper:
    command: [python3, map.py, two words]
  reducer: {builtin: aggregate}
  reducers: 4
  partitioner: {strategy: Hash}
  output: {uri: 's3://out/day'}
  files:
    - name: map.py
      content: |
        import sys
        print('$HOME')
    - {name: model, uri: model.bin}
    - {name: lib.py, uri: 's3://code/lib.py'}
  env:
    - {name: LIMIT, value: "10"}
    - {name: my_flag, value: "on"}
`
	if diff := cmp.Diff(want, string(got)); diff != "" {
		t.Error(diff)
	}
}

func TestOptions(t *testing.T) {
	for line, want := range map[string]string{
		"": "reducers: 1",
		"-reducer cat -combiner cat -D mapreduce.job.reduces=0": "inputs: - {uri: in} reducers: 0 output",
		"-numReduceTasks 3 -reducer NONE":                       "reducers: 0",
		"-numReduceTasks 3 -D mapred.reduce.tasks=5":            "reducers: 3",
		"-reducer org.apache.hadoop.mapred.lib.IdentityReducer": "reducer: {builtin: identity}",
		"-input a b": "- {uri: a} - {uri: b}",
		"-D stream.num.map.output.key.fields=4 -D stream.map.output.field.separator=. -D map.output.key.field.separator=." +
			" -D mapreduce.partition.keypartitioner.options=-k1,2 -numReduceTasks 12" + fieldPartitioner: "keyFields: '-k1,2'} key: {fields: 4, groupFields: 4, separator: .}",
		"-jobconf num.key.fields.for.partition=1 -numReduceTasks 2" + fieldPartitioner:                              "keyFields: '-k1,1'",
		"-D mapred.text.key.comparator.options=-nr" + fieldComparator:                                               "order: -k1nr",
		"-D mapred.text.key.comparator.options=-r~-k~1,1~-k2,2n" + fieldComparator:                                  "order: '-k1,1r -k2,2n'",
		"-D mapred.output.compress=true -D mapred.output.compression.codec=org.apache.hadoop.io.compress.GzipCodec": "compression: gzip",
		"-D mapreduce.task.timeout=90000 -D mapreduce.reduce.speculative=false -D mapreduce.map.maxattempts=2":      "maxAttempts: 2 progressTimeout: 1m30s speculation: false",
		"-D mapreduce.task.timeout=0":           "progressTimeout: 99999h",
		"-D mapreduce.reduce.memory.mb=2048":    "reduce: resources: limits: {memory: 2048Mi}",
		"-D textinputformat.record.delimiter=;": "delimiter: ;",
	} {
		got, err := convert.Manifest(words("-input in -output out " + line))
		if err == nil {
			_, err = manifest.Parse(got)
		}
		if err != nil || !strings.Contains(strings.Join(strings.Fields(string(got)), " "), want) {
			t.Errorf("%s: want %q, got %v\n%s", line, want, err, got)
		}
	}
}

func TestWhatCannotBeCarriedOverIsNamed(t *testing.T) {
	for line, want := range map[string]string{
		"-archives env.zip#env":                               "-archives env.zip#env: this option cannot",
		"-lazyOutput -io typedbytes":                          "-lazyOutput: this option cannot be carried over\n-io typedbytes",
		"-inputformat com.example.TextInputFormat":            "-inputformat com.example.TextInputFormat",
		"-reducer com.example.Sum":                            "-reducer com.example.Sum",
		"-mapper org.apache.hadoop.mapred.lib.IdentityMapper": "byte offsets",
		"-mapper python map.py":                               "quotes",
		"-mapper awk~'{":                                      "open quote",
		"-mapper":                                             "-mapper: it needs a value",
		"-input hdfs://name/in":                               "hdfs://",
		"-file missing.py":                                    "-file missing.py",
		"-numReduceTasks many":                                "-numReduceTasks many",
		"-D mapreduce.job.queuename=q":                        "-D mapreduce.job.queuename",
		"-D fs.s3a.secret.key=hunter2":                        "-D fs.s3a.secret.key: ",
		"-D mapred.output.compress=true":                      "GzipCodec",
		"-D mapred.text.key.partitioner.options=-k1,1":        "KeyFieldBasedPartitioner",
		"-D mapred.text.key.comparator.options=-n":            "KeyFieldBasedComparator",
		"-D map.output.key.field.separator=. -D num.key.fields.for.partition=1" + fieldPartitioner: "key.separator",
	} {
		if _, err := convert.Manifest(words("mapred streaming -input in -output out " + line)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
}

func TestScriptsSurviveByteForByte(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, script := range []string{"a\r\nb\r\n", "\tindented\n  more \n\n\n", "\n leading", "yes", "é😀\n", "key: [v] #c"} {
		if err := os.WriteFile("script", []byte(script), 0o600); err != nil {
			t.Fatal(err)
		}
		text, err := convert.Manifest(words("-input in -output out -file script"))
		if err != nil {
			t.Fatalf("%q: %v", script, err)
		}
		if j, err := manifest.Parse(text); err != nil || j.Spec.Files[0].Content != script {
			t.Errorf("%q did not survive (%v):\n%s", script, err, text)
		}
	}
}
