package mr_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/evenfold/evenfold/mr"
	"github.com/evenfold/evenfold/mr/mrtest"
)

type files = map[string]string

func expectOutput(t *testing.T, j mrtest.Job, want string) mrtest.Result {
	t.Helper()
	got := j.Run(t)
	if got.Output != want {
		t.Errorf("the output is %q, want %q", got.Output, want)
	}
	return got
}

func expectFailure(t *testing.T, j mrtest.Job, parts ...string) {
	t.Helper()
	_, err := j.Try(t)
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("the error is %v, want %q in it", err, part)
		}
	}
}

func semicolons(_ string, content io.Reader, emit func([]byte) error) error {
	for records := bufio.NewReader(content); ; {
		record, err := records.ReadBytes(';')
		if err != nil {
			if len(record) > 0 {
				return mr.BadRecord(errors.New("no semicolon"))
			}
			return nil
		}
		if err := emit(record[:len(record)-1]); err != nil {
			return err
		}
	}
}

// jsonObject writes a part as one JSON object.
type jsonObject struct {
	part    io.Writer
	members map[string]string
}

func (o jsonObject) Write(key, value []byte) error {
	o.members[string(key)] = string(value)
	return nil
}

func (o jsonObject) Close() error { return json.NewEncoder(o.part).Encode(o.members) }

func TestAllFiveExtensionPoints(t *testing.T) {
	j := mrtest.Job{
		Funcs: mr.Funcs{
			InputFormats: map[string]mr.InputFormat{"semicolons": semicolons},
			Mappers:      map[string]mr.Mapper{"words": wordCount},
			Reducers:     map[string]mr.Reducer{"total": total},
			Partitioners: map[string]mr.Partitioner{"length": func(key []byte, reducers int) int { return len(key) % reducers }},
			OutputFormats: map[string]mr.OutputFormat{"object": func(part io.Writer) mr.RecordWriter {
				return jsonObject{part, map[string]string{}}
			}},
		},
		Spec: `
inputs: [{format: Custom, function: semicolons}]
mapper: {function: words}
combiner: {function: total}
reducer: {function: total}
partitioner: {strategy: Custom, function: length}
reducers: 2
output: {format: Custom, function: object}`,
		Input: files{"a": "to be;or not;to be;"},
	}
	got := expectOutput(t, j, `{"be":"2","or":"1","to":"2"}`+"\n"+`{"not":"1"}`+"\n")
	if got.Counters["inputRecords"] != 3 || got.Counters["shuffleRecords"] != 4 {
		t.Errorf("counters = %v, want 3 records read and 4 left by the combiner", got.Counters)
	}
	j.Input["b"] = "one;two"
	expectFailure(t, j, "/b, record 2: no semicolon")
}

func TestTaskTellsThePlaceAndFlushesOnce(t *testing.T) {
	places := func(task *mr.Task) (mr.Mapper, error) {
		table, err := os.ReadFile(filepath.Join(task.Dir(), task.Arg("table")))
		task.OnFlush(func(out *mr.Emitter) error {
			out.Emit([]byte(task.InputName()), table)
			out.Counter("flushes").Add(1)
			return nil
		})
		return func(record []byte, out *mr.Emitter) error {
			out.Emit(append(record, " appended"...), fmt.Appendf(nil, "%s@%d%s", filepath.Base(task.URI()), task.Offset(), task.Columns()))
			return nil
		}, err
	}
	got := expectOutput(t, mrtest.Job{
		Funcs: mr.Funcs{MapperSetups: map[string]mr.MapperSetup{"places": places}},
		Spec: `
inputs: [{uri: text, name: first}, {uri: c.csv, name: second, format: CSV}]
mapper: {function: places, args: {table: t}}
files: [{name: t, content: flushed}]
reducers: 0`,
		Input: files{"text/a": "1\r\n2\n", "text/b": "3", "c.csv": "k;v\n4;5\n"},
	}, "1 appended\ta@0[]\n2 appended\ta@3[]\n3 appended\tb@0[]\nfirst\tflushed\n4\t5 appended\tc.csv@4[k v]\nsecond\tflushed\n")
	if got.Counters["flushes"] != 2 {
		t.Errorf("counters = %v", got.Counters)
	}
}

func TestReducerSetupWithSecondarySort(t *testing.T) {
	setups := map[string]mr.ReducerSetup{"firsts": func(task *mr.Task) (mr.Reducer, error) {
		separator := task.Arg("separator")
		if separator == "" {
			return nil, errors.New("no separator")
		}
		var seen [][]byte
		task.OnFlush(func(out *mr.Emitter) error { out.Emit(bytes.Join(seen, []byte(separator)), nil); return nil })
		return func(g *mr.Group, _ *mr.Emitter) error {
			for key := range g.Records() {
				seen = append(seen, slices.Clone(key))
				break
			}
			return nil
		}, nil
	}}
	expectOutput(t, mrtest.Job{
		Funcs: mr.Funcs{ReducerSetups: setups},
		Spec:  `{reducer: {function: firsts, args: {separator: ","}}, reducers: 1, key: {fields: 2, groupFields: 1, order: "-k1,1 -k2,2nr"}}`,
		Input: files{"a": "a\t9\tx\nb\t1\tx\na\t10\tx\n"},
	}, "a\t10,b\t1\n")
	expectFailure(t, mrtest.Job{
		Funcs: mr.Funcs{ReducerSetups: setups}, Spec: "{reducer: {function: firsts}, maxAttempts: 1}", Input: files{"a": "a"},
	}, "setting up firsts: no separator")
}

func TestFailures(t *testing.T) {
	var calls atomic.Int64
	funcs := mr.Funcs{
		Mappers: map[string]mr.Mapper{
			"panics": func([]byte, *mr.Emitter) error { calls.Add(1); panic("boom") },
			"picky": func(record []byte, out *mr.Emitter) error {
				if string(record) == "bad" {
					calls.Add(1)
					return mr.BadRecord(errors.New("not this one"))
				}
				out.Emit(record, record)
				return nil
			},
		},
		Reducers: map[string]mr.Reducer{"total": total, "panics": func(*mr.Group, *mr.Emitter) error { panic("boom") }},
	}
	job := func(spec string) mrtest.Job {
		return mrtest.Job{Funcs: funcs, Spec: spec, Input: files{"a": "ok\nbad\n"}}
	}

	expectFailure(t, job("{mapper: {function: panics}, maxAttempts: 2}"), "/a, offset 0: panic: boom", "mr_test.go")
	if n := calls.Swap(0); n != 2 {
		t.Errorf("a panic was tried %d times, want 2", n)
	}
	expectFailure(t, job("mapper: {function: picky}"), "/a, line 2, offset 3: not this one")
	if n := calls.Swap(0); n != 1 {
		t.Errorf("a bad record was tried %d times, want 1", n)
	}
	if got := expectOutput(t, job("{mapper: {function: picky}, maxBadRecords: 1}"), "ok\tok\n"); got.Counters["badRecords"] != 1 {
		t.Errorf("counters = %v", got.Counters)
	}
	expectFailure(t, job("{reducer: {function: panics}, maxAttempts: 1}"), "panic: boom", "mr_test.go")
	expectFailure(t, job("reducer: {function: total}"), `key "bad"`, "not a 64-bit integer")
	expectFailure(t, job("mapper: {function: absent}"), `mapper.function: this program registers no "absent", only panics, picky`)
}
