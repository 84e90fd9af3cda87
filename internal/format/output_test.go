package format

import (
	"strings"
	"testing"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/record"
)

// partOf writes lines, each cut into key and value at its first tab.
func partOf(t *testing.T, spec *job.Spec, options OutputOptions, lines ...string) string {
	t.Helper()
	var part strings.Builder
	output, err := NewOutput(spec, &part, options)
	if err != nil {
		t.Fatal(err)
	}
	out := record.NewEmitter(output, record.Lines)
	for _, line := range lines {
		if key, value, ok := strings.Cut(line, "\t"); ok {
			out.Emit([]byte(key), []byte(value))
		} else {
			out.Emit([]byte(key), nil)
		}
	}
	if err := record.Flush(out); err != nil {
		t.Fatal(err)
	}
	if err := output.Close(); err != nil {
		t.Fatal(err)
	}
	return part.String()
}

func TestCSVOutput(t *testing.T) {
	spec := &job.Spec{Output: job.Output{Format: job.CSV}}
	for line, want := range map[string]string{
		"a\tb\t\tc":             "a,b,,c",
		"":                      `""`,
		"a\t":                   "a,",
		"a,b\tsay \"hi\"":       `"a,b","say ""hi"""`,
		`a\nb` + "\t" + `C:\\n`: "\"a\nb\",C:\\n",
		"=1+1\t@x\t+a\t-1-1":    "'=1+1,'@x,'+a,'-1-1",
		` =A("x")`:              `"' =A(""x"")"`,
		`\t=1`:                  "\"'\t=1\"",
		"a;=1":                  `"a;=1"`,
		"-1\t+2.50\t-1e3":       "-1,+2.50,-1e3",
	} {
		if got := partOf(t, spec, OutputOptions{Escaped: true}, line); got != want+"\n" {
			t.Errorf("%q is written %q, want %q", line, got, want)
		}
	}
	if got := partOf(t, spec, OutputOptions{}, `C:\new`); got != "C:\\new\n" {
		t.Errorf("text that was never escaped is written %q", got)
	}
}

func TestRawIsTheDefaultForFixedLength(t *testing.T) {
	spec := &job.Spec{Inputs: []job.Input{{Format: job.FixedLength}}}
	if got := partOf(t, spec, OutputOptions{}, "k\tv\t\r\n", "\n"); got != "kv\t\r\n\n" {
		t.Errorf("the part is %q", got)
	}
}

func TestCompressedPartsAreReadBack(t *testing.T) {
	for compression, name := range map[string]string{"": "part-00007", "gzip": "part-00007.gz", "zstd": "part-00007.zst"} {
		spec := &job.Spec{Output: job.Output{Format: job.Text, Compression: compression}}
		if got := PartName(spec, 7); got != name {
			t.Errorf("PartName = %s, want %s", got, name)
		}
		empty := partOf(t, spec, OutputOptions{})
		if (empty == "") != (compression == "") {
			t.Errorf("an empty %s is %q, but a compressed one needs its header", name, empty)
		}
		reading{}.expect(t, files{"/" + name: partOf(t, spec, OutputOptions{}, "a\t1", "b"), "/empty-" + name: empty}, "a\t1", "b")
	}
}
