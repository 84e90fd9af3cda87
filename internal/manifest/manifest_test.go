package manifest_test

import (
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/manifest"
)

const wordCount = `apiVersion: evenfold.dev/v1alpha1
kind: MapReduceJob
metadata: {name: counts}
spec:
  inputs: [{uri: books, mapper: {builtin: words}}]
  reducer: {builtin: sum}
  splitSize: 1.5Mi
  output: {uri: counts}
`

func mustParse(t *testing.T, text string) *manifest.Job {
	t.Helper()
	j, err := manifest.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return j
}

func TestDefaults(t *testing.T) {
	spec := mustParse(t, wordCount).Spec
	if spec.Inputs[0].Format != job.Text || spec.Partitioner.Strategy != job.Range || spec.SplitSize != 3<<19 ||
		spec.MaxAttempts != 4 || time.Duration(spec.ProgressTimeout) != 10*time.Minute || !*spec.Speculation {
		t.Errorf("got %+v", spec)
	}
}

func TestManifestAsEditorsSaveIt(t *testing.T) {
	utf16LE := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(wordCount)) {
		utf16LE = append(utf16LE, byte(unit), byte(unit>>8))
	}
	for name, text := range map[string]string{
		"CRLF":            strings.ReplaceAll(wordCount, "\n", "\r\n"),
		"BOM":             "\ufeff" + wordCount,
		"UTF-16":          string(utf16LE),
		"other documents": "---\n# Nothing.\n---\nkind: Secret\napiVersion: v1\n---\n" + wordCount + "---\n",
		"with a status":   wordCount + "status: {phase: Succeeded}\n",
		"empty fields":    wordCount + "  env:\n  partitioner:\n",
		"JSON": `{"apiVersion": "evenfold.dev/v1alpha1", "kind": "MapReduceJob", "metadata": {"name": "counts"},
	"spec": {"inputs": [{"uri": "books", "mapper": {"builtin": "words"}}], "reducer": {"builtin": "sum"},
	"splitSize": 1572864, "output": {"uri": "counts"}}}`,
	} {
		if diff := cmp.Diff(mustParse(t, wordCount).Spec, mustParse(t, text).Spec); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestErrorsNameTheLineAndTheField(t *testing.T) {
	for text, want := range map[string]string{
		wordCount + "  reduccers: 3\n":                                  "manifest:9: spec.reduccers: unknown field; did you mean reducers?",
		wordCount + "  reducers: -1\n":                                  "manifest:9: spec.reducers: must be at least 0",
		wordCount + "  env:\n  - {name: A}\n  - {name: B, value: no}\n": "manifest:11: spec.env[1].value: must be a string: put the value in quotes",
		wordCount + "  reducer: {}\n":                                   `"reducer" already defined at line 6`,
		wordCount + "\treducers: 3\n":                                   "(line 9 is indented with a tab: use spaces)",
		"```yaml\n" + wordCount + "```\n":                               "(line 1 is a Markdown fence: remove it)",
		strings.Replace(wordCount, "kind: ", "kind:\u00a0", 1):          "(line 2 has a no-break space: type a plain one)",
		wordCount + "  reducers: [\n":                                   "manifest: yaml: line 9",
		wordCount + "---\n" + wordCount:                                 "holds 2 jobs",
		strings.Replace(wordCount, "sum", "summ", 1):                    "manifest:6: spec.reducer.builtin: ",
		strings.Replace(wordCount, "v1alpha1", "v1", 1):                 "manifest:1: apiVersion: must be evenfold.dev/v1alpha1",
		strings.Replace(wordCount, "MapReduce", "Mapreduce", 1):         "manifest:2: kind: must be MapReduceJob",
		strings.Replace(wordCount, "{uri: counts}", "counts", 1):        "manifest:8: spec.output: must be a mapping",
		"":             "holds no document of kind: MapReduceJob",
		"some words\n": "line 1: expected a document",
	} {
		if _, err := manifest.Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q for:\n%s", err, want, text)
		}
	}
}

func TestOverrides(t *testing.T) {
	text := strings.Replace(wordCount, "  output: {uri: counts}\n", "", 1)
	file, err := manifest.Read([]byte(text), manifest.Options{Inputs: []string{"a", "b"}, Output: "c"})
	if err != nil {
		t.Fatal(err)
	}
	words := job.Step{Builtin: "words"}
	want := []job.Input{{URI: "a", Mapper: words, Format: job.Text}, {URI: "b", Mapper: words, Format: job.Text}}
	if spec := file.Jobs[0].Spec; !cmp.Equal(spec.Inputs, want) || spec.Output.URI != "c" {
		t.Errorf("got %+v", spec)
	}

	twoInputs := strings.Replace(wordCount, "[{", "[{uri: other}, {", 1)
	if _, err := manifest.Read([]byte(twoInputs), manifest.Options{Inputs: []string{"a"}}); err == nil || !strings.Contains(err.Error(), "--input 2 times") {
		t.Errorf("one --input for two inputs gave %v", err)
	}
}

func TestConfigMaps(t *testing.T) {
	text := wordCount + "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: code}, data: {a.py: print()}, binaryData: {b: aGk=}}"
	file, err := manifest.Read([]byte(text), manifest.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(map[string]map[string]string{"code": {"a.py": "print()", "b": "hi"}}, file.ConfigMaps); diff != "" {
		t.Error(diff)
	}
}
