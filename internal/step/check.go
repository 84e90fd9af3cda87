package step

import (
	"fmt"
	"maps"
	"slices"

	"github.com/evenfold/evenfold/internal/format"
	"github.com/evenfold/evenfold/internal/job"
)

// Check finds the faults in a job's steps and formats that its schema cannot.
func Check(spec *job.Spec, funcs Funcs) (first error) {
	check := func(field string, err error) {
		if first == nil && err != nil {
			first = job.Fatalf(job.InvalidSpec, "%s%v", field, err)
		}
	}
	function := func(field, name string, registered []string) {
		if name != "" {
			check(field+".", checkRegistered(name, registered))
		}
	}
	for i := range spec.Inputs {
		in, input, mapper := &spec.Inputs[i], fmt.Sprintf("inputs[%d]", i), "mapper"
		if in.Mapper.IsSet() {
			mapper = input + ".mapper"
		}
		function(input, in.Function, names(funcs.InputFormats))
		function(mapper, spec.MapperOf(i).Function, append(names(funcs.Mappers), names(funcs.MapperSetups)...))
		if !spec.MapperOf(i).IsUserCode() {
			_, err := builtinMapper(spec, i)
			check(mapper+".", err)
		}
		check(input+": ", format.Check(in, selection(spec, i)))
	}
	reducers := append(names(funcs.Reducers), names(funcs.ReducerSetups)...)
	function("combiner", spec.Combiner.Function, reducers)
	function("reducer", spec.Reducer.Function, reducers)
	if spec.Reducer.HotKeys != nil {
		function("reducer.hotKeys.merge", spec.Reducer.HotKeys.Merge.Function, reducers)
	}
	function("partitioner", spec.Partitioner.Function, names(funcs.Partitioners))
	function("output", spec.Output.Function, names(funcs.OutputFormats))
	return first
}

func names[F any](funcs map[string]F) []string { return slices.Collect(maps.Keys(funcs)) }
