package record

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
