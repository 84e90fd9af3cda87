package step

import (
	"bytes"
	"maps"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/record"
)

func TestBuiltinMappers(t *testing.T) {
	twoFields, dotted := &job.Key{Fields: 2}, &job.Key{Fields: 2, Separator: "."}
	wide := strings.Repeat("x", 70)
	csv, json := job.Input{Format: job.CSV}, job.Input{Format: job.JSONLines}
	for name, c := range map[string]struct {
		mapper     job.Step
		key        *job.Key
		input      job.Input
		text, want string
	}{
		"identity":            {text: "a\tb\tc\nd\ne\t\n\tf\n\n", want: "a=b\tc|d|e=|=f|"},
		"identity, two":       {key: twoFields, text: "a\tb\tc\nd\te\n", want: "a\tb=c|d\te"},
		"identity, dotted":    {key: dotted, text: "a.b.c\td\te\n", want: "a.b.c=d\te"},
		"identity, fixed":     {input: job.Input{Format: job.FixedLength, FixedLength: &job.FixedLengthSize{RecordBytes: 3, KeyBytes: 1}}, text: "a\t\nbcd", want: "a=\t\n|b=cd"},
		"words":               {mapper: builtin("words", nil), text: " To be,\tor\fnot\n\n" + wide, want: "To=1|be,=1|or=1|not=1|" + wide + "=1"},
		"words, options":      {mapper: builtin("words", args{"separators": ",—", "lowercase": "true"}), text: "To,BE—ÉTÉ–\xff,", want: "to=1|be=1|été–\xff=1"},
		"words, CSV":          {mapper: builtin("words", nil), input: csv, text: "k,v\n\"a\nb\",c\\d\n", want: `a=1|b=1|c\d=1`},
		"fields":              {mapper: builtin("fields", args{"key": "3", "value": "1"}), text: "a\tb\tc\td\n\n\t" + wide + "\t\n", want: "c=a|="},
		"fields, no value":    {mapper: builtin("fields", args{"key": "1"}), text: "a\tb\nc\n\n", want: "a|c"},
		"fields, lists":       {mapper: builtin("fields", args{"key": "2, 1", "value": "3,1", "delimiter": ","}), key: dotted, text: "a,b,c\n", want: "b.a=c\ta"},
		"fields, long cut":    {mapper: builtin("fields", args{"key": "2", "value": "3", "delimiter": "::"}), text: "a::b:c::d::e\n::::\n", want: "b:c=d|="},
		"fields, pattern":     {mapper: builtin("fields", args{"key": "url", "value": "2", "pattern": `GET (?P<url>\S+)( \d+)?`}), text: "GET /a 5\nPUT /b\nGET /c\n", want: "/a= 5|/c="},
		"fields, CSV":         {mapper: builtin("fields", args{"key": "b,a", "value": "c"}), input: csv, text: "a,b,c\n1,\"2\t\",3\n", want: `2\t` + "\t1=3"},
		"fields, JSON dotted": {mapper: builtin("fields", args{"key": "b,a", "value": "c"}), key: dotted, input: json, text: `{"a":1,"b":2}`, want: "2.1="},
	} {
		t.Run(name, func(t *testing.T) {
			expectMapped(t, newTask(t, job.Spec{Mapper: c.mapper, Key: c.key, Inputs: []job.Input{c.input}}, c.text), c.want)
		})
	}
}

func TestKeyEndsAtTheFirstTabOfItsOwnLine(t *testing.T) {
	var text strings.Builder
	var want []string
	for length := range 40 {
		key := strings.Repeat("\x08", length)
		text.WriteString(key + "\n" + key + "\tv\tw\n")
		want = append(want, key, key+"=v\tw")
	}
	expectMapped(t, newTask(t, job.Spec{}, text.String()), strings.Join(want, "|"))
}

func FuzzLower(f *testing.F) {
	f.Add([]byte("@AZ[`az{ İstanbul ÉTÉ \uFFFD"))
	f.Fuzz(func(t *testing.T, word []byte) {
		if got := appendLower(nil, word); utf8.Valid(word) && !bytes.Equal(got, bytes.ToLower(word)) {
			t.Errorf("%q in lower case is not %q", word, got)
		}
	})
}

func FuzzFields(f *testing.F) {
	f.Add("a,b,,d", ",")
	f.Add("a::b:::c", "::")
	f.Fuzz(func(t *testing.T, line, delimiter string) {
		columns := strings.Split(line, delimiter)
		if delimiter == "" || len(columns) < 3 {
			t.Skip()
		}
		mapper, err := fieldsMapper(new(job.Spec), args{"key": "3", "value": "1", "delimiter": delimiter})
		if err != nil {
			t.Fatal(err)
		}
		got, err := emitted(new(Task), func(out *record.Emitter) error { return mapper([]byte(line), out) })
		if want := columns[2] + "=" + columns[0]; err != nil || got != want {
			t.Errorf("%q cut at %q gives %q, %v, want %q", line, delimiter, got, err, want)
		}
	})
}

func TestBadRecords(t *testing.T) {
	const text = "a\t1\r\nb\tx\r\nc\r\nd\t\r\n"
	spec := job.Spec{Mapper: builtin("fields", args{"key": "1", "value": "2"})}
	expectError(t, Map(t.Context(), newTask(t, spec, text), numbers()), job.BadRecord, `/a, line 2, offset 5: value "x" is not a number`)

	spec.MaxBadRecords = 1
	expectError(t, Map(t.Context(), newTask(t, spec, text), numbers()), job.BadRecord, "/a, line 3, offset 10: column 2 is missing", "maxBadRecords")

	spec.MaxBadRecords = 2
	task, log := newTask(t, spec, text), new(strings.Builder)
	task.Host.Stderr = log
	if err := Map(t.Context(), task, numbers()); err != nil {
		t.Fatal(err)
	}
	if want := (job.Counters{job.InputRecords: 4, job.InputBytes: int64(len(text)), job.BadRecords: 2}); !maps.Equal(task.Counters, want) {
		t.Errorf("counters = %v, want %v", task.Counters, want)
	}
	if !strings.Contains(log.String(), "/a, offset 10: column 2") {
		t.Errorf("the log does not name the skipped record: %s", log)
	}
}

func TestCheckNamesTheField(t *testing.T) {
	funcs := Funcs{Mappers: map[string]Mapper{"known": nil}}
	in := func(in job.Input) []job.Input { return []job.Input{in} }
	for message, spec := range map[string]job.Spec{
		"mapper.args.lower: the mapper words takes":                      {Mapper: builtin("words", args{"lower": "true"})},
		"mapper.args.lowercase":                                          {Mapper: builtin("words", args{"lowercase": "maybe"})},
		"mapper.args.key: the mapper fields needs":                       {Mapper: builtin("fields", nil)},
		`mapper.args.key: "url" is not a column`:                         {Mapper: builtin("fields", args{"key": "url"})},
		`mapper.args.value: "0" is not a column`:                         {Mapper: builtin("fields", args{"key": "1", "value": "0"})},
		"mapper.args.pattern":                                            {Mapper: builtin("fields", args{"key": "1", "pattern": "("})},
		`the pattern has no group "2"`:                                   {Mapper: builtin("fields", args{"key": "2", "pattern": "(a)"})},
		`mapper.function: this program registers no "other", only known`: {Mapper: job.Step{Function: "other"}},
		"reducer.function":                                               {Reducer: job.Reducer{Step: job.Step{Function: "known"}}},
		"partitioner.function":                                           {Partitioner: job.Partitioner{Function: "other"}},
		"output.function":                                                {Output: job.Output{Function: "other"}},
		"inputs[0].function":                                             {Inputs: in(job.Input{Function: "other"})},
		"inputs[0]: delimiter":                                           {Inputs: in(job.Input{Format: job.CSV, Delimiter: ";"})},
		"inputs[0]: encoding":                                            {Inputs: in(job.Input{Encoding: "utf-9"})},
		"inputs[0]: csv.delimiter":                                       {Inputs: in(job.Input{Format: job.CSV, CSV: &job.CSVOptions{Delimiter: `"`}})},
		"inputs[0].mapper.args: de":                                      {Inputs: in(job.Input{Format: job.CSV, Mapper: builtin("fields", args{"key": "a", "delimiter": ";"})})},
		"csv.header is false":                                            {Inputs: in(job.Input{Format: job.CSV, CSV: &job.CSVOptions{Header: new(false)}, Mapper: builtin("fields", args{"key": "a"})})},
		"has a wildcard":                                                 {Inputs: in(job.Input{Format: job.JSONLines, Mapper: builtin("fields", args{"key": "a[*]"})})},
	} {
		if spec.Inputs == nil {
			spec.Inputs = make([]job.Input, 1)
		}
		expectError(t, Check(&spec, funcs), job.InvalidSpec, message)
	}
}
