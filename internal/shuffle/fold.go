package shuffle

import "github.com/evenfold/evenfold/internal/record"

// Fold combines encoded values of one key into so many others, valid until the next call.
type Fold func(values []byte) (folded []byte, count int64)

// FoldNumbers returns the Fold for op, on values that an Emitter has vetted.
func FoldNumbers(op record.Op) Fold {
	var folded []byte
	return func(values []byte) ([]byte, int64) {
		var v record.Value
		total := record.Total{Op: op}
		for at := total.AddLeadingInts(values, 0); at < len(values); {
			at = v.Decode(values, at)
			_ = total.Add(&v) // only a non-number is an error
		}
		if folded = folded[:0]; v.Key != nil {
			folded = record.AppendKey(folded, v.Key)
		}
		folded = total.Append(folded)
		return folded, 1
	}
}

// FoldDistinct returns the Fold that keeps the first of equal values.
func FoldDistinct() Fold {
	var folded []byte
	return func(values []byte) ([]byte, int64) {
		seen := map[string]struct{}{}
		folded = folded[:0]
		for at := 0; at < len(values); {
			value := values[at:record.SkipValue(values, at)]
			if _, again := seen[string(value)]; !again {
				seen[string(value)] = struct{}{}
				folded = append(folded, value...)
			}
			at += len(value)
		}
		return folded, int64(len(seen))
	}
}
