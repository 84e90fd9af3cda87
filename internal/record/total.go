package record

import "encoding/binary"

// Op is a way to fold numbers that gives the same result in any order and grouping.
type Op uint8

// The ops. Mean is a Sum that keeps its count.
const (
	NoOp Op = iota
	Sum
	Min
	Max
	Mean
	Count
)

// Total folds values.
type Total struct {
	Op     Op
	Number Number
	// Values is how many of the mapper's values it stands for.
	Values int64
}

// Add folds v in.
func (t *Total) Add(v *Value) error {
	first := t.Values == 0
	t.Values += v.Count
	if t.Op == Count {
		return nil
	}
	if t.Op == Sum && v.IsNumber && v.Scale == t.Number.Scale && t.Number.Big == nil {
		if sum, fits := AddInts(t.Number.Coef, v.Coef); fits {
			t.Number.Coef = sum
			return nil
		}
	}
	n := Number{Coef: v.Coef, Scale: v.Scale}
	if !v.IsNumber {
		var err error
		if n, err = ParseNumber(v.Text); err != nil {
			return err
		}
	}
	switch {
	case first, t.Op == Min && n.Compare(t.Number) < 0, t.Op == Max && n.Compare(t.Number) > 0:
		t.Number = n
	case t.Op == Sum, t.Op == Mean:
		t.Number = t.Number.Add(n)
	}
	return nil
}

// AddGroup folds in the rest of g's values.
func (t *Total) AddGroup(g *Group) error {
	for {
		if g.value.Repeats == 0 {
			if g.at = t.AddLeadingInts(g.values, g.at); g.at == len(g.values) && g.nextChunk() {
				continue
			}
		}
		v := NextValue(g)
		if v == nil {
			return nil
		}
		if err := t.Add(v); err != nil {
			return BadValue(g, err)
		}
	}
}

// AddLeadingInts adds the plain integers at values[at:] to a sum of integers, with
// less work than decoding each. It returns the offset of the first value that it left.
func (t *Total) AddLeadingInts(values []byte, at int) int {
	if t.Op != Sum || t.Number.Scale != 0 || t.Number.Big != nil {
		return at
	}
	for at < len(values) && values[at]&tagMask == tagNumber && cap(values)-at > 8 {
		more := int(values[at] >> tagBits)
		sum, fits := AddInts(t.Number.Coef, coefficient(binary.LittleEndian.Uint64(values[at+1:at+9]), more))
		if !fits {
			break
		}
		t.Number.Coef, t.Values, at = sum, t.Values+1, at+2+more
	}
	return at
}

// Tally returns the count that a partial total must carry: a later Mean or
// Count needs to know it, and to everything else the total is one value.
func (t *Total) Tally() int64 {
	if t.Op == Mean || t.Op == Count {
		return t.Values
	}
	return 1
}

// Append encodes t as a value that can be folded further.
func (t *Total) Append(dst []byte) []byte { return appendTotal(dst, t.Number, t.Tally()) }

func appendTotal(dst []byte, n Number, count int64) []byte {
	if count != 1 {
		dst = AppendTally(dst, count)
	}
	if n.Big != nil {
		return AppendText(dst, n.Append(nil))
	}
	return AppendNumber(dst, n.Coef, n.Scale)
}
