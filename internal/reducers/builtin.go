// Package reducers holds the built-in reducers.
package reducers

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/record"
)

// Builtin is a built-in reducer, with what it offers the steps before it.
type Builtin struct {
	// Layout is the form in which it wants its values.
	Layout record.Layout
	// Final reduces. It is nil for join, which reads two inputs: see Join.
	Final record.Pass
	// Partial reduces a piece of a key to values that Final accepts.
	Partial record.Pass

	// At most one of these says how it combines.
	Op       record.Op
	Distinct bool
	Combine  record.Pass
}

// Lookup returns the built-in that a step names, after checking its arguments.
func Lookup(step job.Step) (Builtin, error) {
	known := map[string]string{"top": "limit", "join": "type"}[step.Builtin]
	for _, name := range slices.Sorted(maps.Keys(step.Args)) {
		if name != known {
			return Builtin{}, fmt.Errorf("args.%s: %s takes no such argument", name, step.Builtin)
		}
	}
	switch step.Builtin {
	case "identity":
		return Builtin{Layout: record.Encoded, Final: record.Reducer(identity).Pass}, nil
	case "distinct":
		return Builtin{Layout: record.Encoded, Final: distinct().Pass, Distinct: true}, nil
	case "sum":
		return totalling(record.Sum), nil
	case "min":
		return totalling(record.Min), nil
	case "max":
		return totalling(record.Max), nil
	case "mean":
		return totalling(record.Mean), nil
	case "count":
		return totalling(record.Count), nil
	case "top":
		pass, err := top(step.Args["limit"])
		return Builtin{Layout: record.Numbers, Final: pass, Partial: pass, Op: record.Sum}, err
	case "join":
		_, err := NewJoin(step.Args["type"])
		return Builtin{Layout: record.Encoded}, err
	case "aggregate":
		partial := record.Reducer(aggregatePartial).Pass
		return Builtin{Layout: record.Encoded, Final: record.Reducer(aggregateFinal).Pass, Partial: partial, Combine: partial}, nil
	default:
		return Builtin{}, fmt.Errorf("builtin: there is no reducer %q", step.Builtin)
	}
}

func identity(g *record.Group, out *record.Emitter) error {
	for key, value := range g.Records() {
		out.Emit(key, value)
	}
	return nil
}

// distinct relies on its groups being sorted by value.
func distinct() record.Reducer {
	var last []byte
	return func(g *record.Group, out *record.Emitter) error {
		seen, lastIsNil := false, false
		for value := range g.Values() {
			if !seen || lastIsNil != (value == nil) || !bytes.Equal(value, last) {
				out.Emit(g.Key(), value)
				last, seen, lastIsNil = append(last[:0], value...), true, value == nil
			}
		}
		return nil
	}
}
