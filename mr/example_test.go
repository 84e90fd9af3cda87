package mr_test

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/evenfold/evenfold/mr"
)

func wordCount(line []byte, out *mr.Emitter) error {
	for word := range mr.Words(line) {
		out.EmitInt(word, 1)
	}
	return nil
}

func total(g *mr.Group, out *mr.Emitter) error {
	var sum int64
	for n := range g.Ints() {
		sum += n
	}
	out.EmitInt(g.Key(), sum)
	return nil
}

// A word count for a manifest that has "mapper: {function: words}" and "reducer: {function: total}".
func Example() {
	mr.Main(mr.Funcs{
		Mappers:  map[string]mr.Mapper{"words": wordCount},
		Reducers: map[string]mr.Reducer{"total": total},
	})
}

// A mapper that keeps state for its task, and emits once at the end.
func ExampleTask() {
	mr.Main(mr.Funcs{MapperSetups: map[string]mr.MapperSetup{"longest": func(task *mr.Task) (mr.Mapper, error) {
		length := 0
		task.OnFlush(func(out *mr.Emitter) error {
			out.EmitInt([]byte(task.InputName()), int64(length))
			return nil
		})
		return func(line []byte, _ *mr.Emitter) error {
			length = max(length, len(line))
			return nil
		}, nil
	}}})
}

func ExampleBadRecord() {
	settings := func(line []byte, out *mr.Emitter) error {
		name, value, ok := bytes.Cut(line, []byte("="))
		if !ok {
			return mr.BadRecord(errors.New("there is no ="))
		}
		out.Emit(name, value)
		return nil
	}
	mr.Main(mr.Funcs{Mappers: map[string]mr.Mapper{"settings": settings}})
}

func ExampleWords() {
	for word := range mr.Words([]byte(" map,\tthen  reduce\n")) {
		fmt.Printf("%s\n", word)
	}
	// Output:
	// map,
	// then
	// reduce
}

func ExampleUnescape() {
	for field := range bytes.SplitSeq([]byte(`two\nlines`+"\t"+`C:\\data`), []byte("\t")) {
		fmt.Printf("%q\n", mr.Unescape(nil, field))
	}
	// Output:
	// "two\nlines"
	// "C:\\data"
}
