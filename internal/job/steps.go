package job

import "cmp"

// IsSet reports whether the manifest names this step.
func (s Step) IsSet() bool { return s.Builtin != "" || s.IsUserCode() }

// IsUserCode reports whether the step is a command or a Go function.
func (s Step) IsUserCode() bool { return len(s.Command) > 0 || s.Function != "" }

func (s Step) orIdentity() Step {
	if !s.IsSet() {
		s.Builtin = "identity"
	}
	return s
}

// MapperOf returns the mapper that reads the given input.
func (s *Spec) MapperOf(input int) Step {
	if own := s.Inputs[input].Mapper; own.IsSet() {
		return own
	}
	return s.Mapper.orIdentity()
}

// ReduceStep returns the reducer, which is identity unless one is named.
func (s *Spec) ReduceStep() Step { return s.Reducer.orIdentity() }

// MapOnly reports whether map tasks write the output themselves.
func (s *Spec) MapOnly() bool { return s.Reducers != nil && *s.Reducers == 0 }

// Strategy returns the partitioner's strategy, which is Range unless one is named.
func (s *Spec) Strategy() string {
	if s.Partitioner.Strategy == "" {
		return Range
	}
	return s.Partitioner.Strategy
}

// KeyLayout returns the job's key with its defaults filled in: one field, all
// fields grouping, and tabs between them.
func (s *Spec) KeyLayout() (key Key) {
	if s.Key != nil {
		key = *s.Key
	}
	key.Fields = max(key.Fields, 1)
	key.GroupFields = cmp.Or(key.GroupFields, key.Fields)
	key.Separator = cmp.Or(key.Separator, "\t")
	return key
}

// HotKeySplit returns how one key's values may be divided: as the manifest
// says, or else as the built-in reducer allows.
func (s *Spec) HotKeySplit() string {
	if s.Reducer.HotKeys != nil {
		return s.Reducer.HotKeys.Split
	}
	switch s.ReduceStep().Builtin {
	case "":
		return Never
	case "identity", "distinct", "join":
		return Concatenate
	default:
		return Merge
	}
}
