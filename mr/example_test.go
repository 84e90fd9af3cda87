package mr_test

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"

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

// A mapper that takes an argument, keeps state for its task, and emits once at the end.
func ExampleTask() {
	countLong := func(task *mr.Task) (mr.Mapper, error) {
		limit, err := strconv.Atoi(task.Arg("limit"))
		var long int64
		task.OnFlush(func(out *mr.Emitter) error {
			out.EmitInt([]byte(task.InputName()), long)
			return nil
		})
		return func(line []byte, _ *mr.Emitter) error {
			if len(line) > limit {
				long++
			}
			return nil
		}, err
	}
	mr.Main(mr.Funcs{MapperSetups: map[string]mr.MapperSetup{"countLong": countLong}})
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
