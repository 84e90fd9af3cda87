package partition

import (
	"fmt"
	"math"
	"regexp"
	"slices"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/record"
)

// Func picks one of so many reducers for a key.
type Func func(key []byte, reducers int) int

// javaHash continues Hadoop's hash, which runs over signed bytes in 32 bits.
func javaHash(h int32, b []byte) int32 {
	for _, c := range b {
		h = 31*h + int32(int8(c))
	}
	return h
}

func bucket(h int32, n int) int { return int(uint32(h&math.MaxInt32) % uint32(n)) }

// hashKey is Hadoop's HashPartitioner for a Text key.
func hashKey(key []byte, reducers int) int { return bucket(javaHash(1, key), reducers) }

// hashFields is Hadoop's KeyFieldBasedPartitioner.
func hashFields(terms []term, separator []byte) Func {
	return func(key []byte, reducers int) int {
		var h int32
		for _, t := range terms {
			field := fieldStart(key, separator, t.first)
			if field < 0 {
				continue
			}
			start, end := field+t.firstChar-1, len(key)
			if t.last > 0 && t.lastChar == 0 {
				end = len(leading(key, separator, t.last))
			} else if t.last > 0 {
				if last := fieldStart(key, separator, t.last); last >= 0 {
					end = min(end, last+t.lastChar)
				}
			}
			if start < end {
				h = javaHash(h, key[start:end])
			}
		}
		return bucket(h, reducers)
	}
}

// rules finds the reducers that a key may go to under the Rules strategy.
type rules struct {
	// byKey gives the first rule that lists each key.
	byKey    map[string]int
	patterns []*regexp.Regexp
	reducers [][]int
	// others are the reducers that no rule names.
	others []int
}

func newRules(given []job.Rule, reducers int) (*rules, error) {
	r := &rules{byKey: map[string]int{}, patterns: make([]*regexp.Regexp, len(given))}
	named := make([]bool, reducers)
	for i, rule := range given {
		for _, key := range rule.Keys {
			if _, taken := r.byKey[key]; !taken {
				r.byKey[key] = i
			}
		}
		if rule.Pattern != "" {
			var err error
			if r.patterns[i], err = regexp.Compile(rule.Pattern); err != nil {
				return nil, fmt.Errorf("spec.partitioner.rules[%d].pattern: %w", i, err)
			}
		}
		var own []int
		for _, n := range rule.Reducers {
			if n < 0 || int(n) >= reducers {
				return nil, fmt.Errorf("spec.partitioner.rules[%d].reducers: there is no reducer %d; they are numbered 0 to %d", i, n, reducers-1)
			}
			own, named[n] = append(own, int(n)), true
		}
		slices.Sort(own)
		r.reducers = append(r.reducers, slices.Compact(own))
	}
	for n := range reducers {
		if !named[n] {
			r.others = append(r.others, n)
		}
	}
	return r, nil
}

func (r *rules) allowed(key []byte) []int {
	listed, isListed := r.byKey[string(key)]
	for i, pattern := range r.patterns {
		if isListed && i == listed || pattern != nil && pattern.Match(key) {
			return r.reducers[i]
		}
	}
	return r.others
}

func (r *rules) pick(key []byte) (int, error) {
	allowed := r.allowed(key)
	if len(allowed) == 0 {
		return 0, job.Fatalf(job.InvalidSpec, "key %s matches no rule, and spec.partitioner.rules name every reducer: raise spec.reducers", record.Quote(key))
	}
	return allowed[hashKey(key, len(allowed))], nil
}
