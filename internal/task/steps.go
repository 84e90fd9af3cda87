package task

import (
	"fmt"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/record"
	"github.com/evenfold/evenfold/internal/reducers"
	"github.com/evenfold/evenfold/internal/step"
)

// Check finds the faults in a job that its schema cannot, before any task starts.
func Check(spec *job.Spec, funcs step.Funcs) error {
	if err := step.Check(spec, funcs); err != nil {
		return err
	}
	if _, err := newScheme(spec, funcs); err != nil {
		return err
	}
	if err := checkBuiltins(spec); err != nil {
		return &job.Fatal{Reason: job.InvalidSpec, Err: err}
	}
	return nil
}

func checkBuiltins(spec *job.Spec) error {
	reducer, combiner := spec.ReduceStep(), spec.Combiner.Builtin
	for _, s := range []struct {
		field string
		job.Step
	}{{"reducer", reducer}, {"combiner", spec.Combiner}, {"reducer.hotKeys.merge", mergeStep(spec)}} {
		if s.Builtin == "" || s.Builtin == "none" {
			continue
		}
		if _, err := reducers.Lookup(s.Step); err != nil {
			return fmt.Errorf("spec.%s.%w", s.field, err)
		}
	}
	if reducer.IsUserCode() {
		return nil
	}
	if fits := combiner == reducer.Builtin || combiner == "sum" && reducer.Builtin == "top"; !fits && combiner != "" && combiner != "none" {
		return fmt.Errorf("spec.combiner: %s would change what the reducer %s computes; a built-in reducer combines by itself", combiner, reducer.Builtin)
	}
	if hot := spec.Reducer.HotKeys; hot != nil && hot.Merge.IsSet() {
		return fmt.Errorf("spec.reducer.hotKeys.merge: the reducer %s merges its own pieces", reducer.Builtin)
	}
	return nil
}

// mergeStep returns the step that takes what the pieces of a hot key emit.
func mergeStep(spec *job.Spec) job.Step {
	if hot := spec.Reducer.HotKeys; hot != nil && spec.Reducer.IsUserCode() {
		return hot.Merge
	}
	return spec.ReduceStep()
}

// lookup returns a built-in, or the user's code in the shape of one.
func (a *attempt) lookup(s job.Step) (reducers.Builtin, error) {
	if !s.IsUserCode() {
		return reducers.Lookup(s)
	}
	return reducers.Builtin{Layout: record.Encoded, Final: step.UserPass(a.ctx, a.task, s, step.Final)}, nil
}

// combiner returns how the job combines: as the manifest says, or else as its reducer can.
func (a *attempt) combiner(reducer reducers.Builtin) (reducers.Builtin, error) {
	switch c := a.spec.Combiner; {
	case !c.IsSet():
		return reducer, nil
	case c.Builtin == "none":
		return reducers.Builtin{}, nil
	case c.IsUserCode():
		return reducers.Builtin{Combine: step.UserPass(a.ctx, a.task, c, step.Combining)}, nil
	default:
		return reducers.Lookup(c)
	}
}
