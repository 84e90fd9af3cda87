// Package partition turns the keys that mappers emit into sort keys: plain
// bytes whose order is that of the job's partitioner and its secondary sort.
//
// A sort key is the key's partition, unless the strategy is Range, then the key
// itself. In a secondary sort the key is replaced by its encoded group fields,
// a 0, its other encoded fields, and the length of all up to the 0.
package partition

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/bits"
	"slices"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/record"
)

// Scheme makes and reads the sort keys of one job. It is not safe for concurrent use.
type Scheme struct {
	reducers int
	// prefix is the number of bytes that hold the partition.
	prefix   int
	strategy string
	pick     Func
	rules    *rules

	// encoded says that sort keys hold encoded columns, not the key itself.
	encoded       bool
	key           job.Key
	separator     []byte
	group, within []column
	// byValue sorts a group by its values, so that distinct need not remember them.
	byValue bool
	fields  [][]byte
}

// New returns the scheme of a job. Only Append calls custom, the user's partitioner.
func New(spec *job.Spec, custom Func) (*Scheme, error) {
	s := &Scheme{strategy: spec.Strategy(), pick: hashKey, byValue: spec.ReduceStep().Builtin == "distinct"}
	s.key = spec.KeyLayout()
	s.separator = []byte(s.key.Separator)
	s.encoded = s.byValue || s.key.Fields > 1 || s.key.Order != ""
	s.fields = make([][]byte, s.key.Fields)

	var err error
	if s.group, s.within, err = columns(s.key); err != nil {
		return nil, job.Fatalf(job.InvalidSpec, "spec.key.order: %w", err)
	}
	if s.strategy != job.Range && !spec.MapOnly() {
		s.reducers = int(*spec.Reducers)
		s.prefix = (bits.Len(uint(s.reducers)) + 7) / 8
		if err := s.setStrategy(spec.Partitioner, custom); err != nil {
			return nil, &job.Fatal{Reason: job.InvalidSpec, Err: err}
		}
	}
	return s, nil
}

// ForPieces returns the scheme for what the pieces of a hot key emit on its way
// to the merge step. It gathers each group and leaves its records in their order.
func ForPieces(spec *job.Spec, merge job.Step) (*Scheme, error) {
	key := spec.KeyLayout()
	key.Order = ""
	s, err := New(&job.Spec{Reducer: job.Reducer{Step: merge}, Key: &key}, nil)
	if err == nil {
		s.within = nil
	}
	return s, err
}

// Verbatim returns the scheme in which every key is its own sort key.
func Verbatim() *Scheme { return &Scheme{} }

func (s *Scheme) setStrategy(p job.Partitioner, custom Func) (err error) {
	switch {
	case s.strategy == job.Rules:
		s.rules, err = newRules(p.Rules, s.reducers)
	case s.strategy == job.Custom:
		s.pick = custom
	case p.KeyFields != "":
		terms, err := parseTerms(p.KeyFields)
		if err != nil {
			return fmt.Errorf("spec.partitioner.keyFields: %w", err)
		}
		pastGroup := func(t term) bool { return t.last == 0 || t.last > int(s.key.GroupFields) }
		if s.key.GroupFields < s.key.Fields && slices.ContainsFunc(terms, pastGroup) {
			return fmt.Errorf("spec.partitioner.keyFields: %q reaches past key.groupFields (%d), which would scatter a group", p.KeyFields, s.key.GroupFields)
		}
		s.pick = hashFields(terms, s.separator)
	}
	return err
}

// Plain reports whether a key is its own sort key, so that Append is not needed.
func (s *Scheme) Plain() bool { return s.prefix == 0 && !s.encoded }

// Append appends a record's sort key and then its value as stored. It returns
// the length of dst after the sort key.
func (s *Scheme) Append(dst, key, value []byte) (_ []byte, keyEnd int, err error) {
	start := len(dst)
	if s.prefix > 0 {
		partition, err := s.Partition(s.label(key))
		if err != nil {
			return nil, 0, err
		}
		dst = s.appendPartition(dst, partition)
	}
	if !s.encoded {
		dst = append(dst, key...)
		return append(dst, value...), len(dst), nil
	}
	s.split(key)
	dst = append(s.appendColumns(dst, s.group), 0)
	groupLen := len(dst) - start
	if s.byValue {
		var v record.Value
		v.Decode(value, 0)
		if v.IsNumber {
			v.Text = record.Number{Coef: v.Coef, Scale: v.Scale}.Append(nil)
		}
		dst = appendText(dst, v.Text)
	} else {
		dst = s.appendColumns(dst, s.within)
	}
	if groupLen >= longGroup {
		dst = binary.BigEndian.AppendUint32(dst, uint32(groupLen))
	}
	dst = append(dst, byte(min(groupLen, longGroup)))
	return append(record.AppendKey(dst, key), value...), len(dst), nil
}

// longGroup in a sort key's last byte says that the four before it hold the group's length.
const longGroup = 0xff

// Partition returns the reducer that the strategy picks for a group's key.
func (s *Scheme) Partition(key []byte) (int, error) {
	if s.rules != nil {
		return s.rules.pick(key)
	}
	n := s.pick(key, s.reducers)
	if n < 0 || n >= s.reducers {
		return 0, job.Fatalf(job.InvalidSpec, "the partitioner sent key %s to reducer %d; they are numbered 0 to %d", record.Quote(key), n, s.reducers-1)
	}
	return n, nil
}

func (s *Scheme) appendPartition(dst []byte, partition int) []byte {
	for i := s.prefix - 1; i >= 0; i-- {
		dst = append(dst, byte(partition>>(8*i)))
	}
	return dst
}

// split cuts key into s.fields. The last takes the rest, and missing ones are nil.
func (s *Scheme) split(key []byte) {
	clear(s.fields)
	if key == nil {
		key = []byte{}
	}
	for i := range s.fields {
		more := false
		if s.fields[i] = key; i < len(s.fields)-1 {
			s.fields[i], key, more = bytes.Cut(key, s.separator)
		}
		if !more {
			return
		}
	}
}

func (s *Scheme) appendColumns(dst []byte, columns []column) []byte {
	for _, c := range columns {
		dst = c.appendTo(dst, s.fields[c.field])
	}
	return dst
}

// KeyCheck returns the check that keys must pass before Append, or nil if any key will do.
func (s *Scheme) KeyCheck() func(key []byte) error {
	numeric := slices.DeleteFunc(slices.Concat(s.group, s.within), func(c column) bool { return !c.numeric })
	if len(numeric) == 0 {
		return nil
	}
	return func(key []byte) error {
		s.split(key)
		for _, c := range numeric {
			if err := checkNumber(s.fields[c.field]); err != nil {
				return fmt.Errorf("key.order sorts field %d as a number: %w", c.field+1, err)
			}
		}
		return nil
	}
}

// label returns the group fields of an emitted key.
func (s *Scheme) label(key []byte) []byte {
	if s.key.GroupFields == s.key.Fields {
		return key
	}
	return leading(key, s.separator, int(s.key.GroupFields))
}

func groupOf(sortKey []byte) []byte {
	last := len(sortKey) - 1
	if sortKey[last] < longGroup {
		return sortKey[:sortKey[last]]
	}
	return sortKey[:binary.BigEndian.Uint32(sortKey[last-4:])]
}

// Grouping tells a reader how to find groups among the scheme's sort keys.
func (s *Scheme) Grouping() record.Grouping {
	if !s.encoded {
		return record.Grouping{Prefix: s.prefix}
	}
	return record.Grouping{Prefix: s.prefix, Group: groupOf, Label: s.label}
}

// After returns the least sort key past the group that starts with these bytes.
func (s *Scheme) After(group []byte) []byte {
	if s.encoded {
		return slices.Concat(group[:len(group)-1], []byte{1})
	}
	return slices.Concat(group, []byte{0})
}

// Unpack splits a sort key into its partition and the rest.
func (s *Scheme) Unpack(sortKey []byte) (partition int, rest []byte) {
	for _, b := range sortKey[:s.prefix] {
		partition = partition<<8 | int(b)
	}
	return partition, sortKey[s.prefix:]
}

// Pack is the inverse of Unpack. The partition may be one past the last.
func (s *Scheme) Pack(partition int, rest []byte) []byte {
	return append(s.appendPartition(nil, partition), rest...)
}

// Allowed returns the reducers among which a hot key, sent to home, may be spread.
func (s *Scheme) Allowed(key []byte, home int) []int {
	switch s.strategy {
	case job.Salted:
		all := make([]int, s.reducers)
		for i := range all {
			all[i] = i
		}
		return all
	case job.Rules:
		return s.rules.allowed(key)
	default:
		return []int{home}
	}
}
