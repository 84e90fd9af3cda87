package shuffle

import "github.com/evenfold/evenfold/internal/record"

func (t *table) foldNumbers(data []byte, start uint32, pairs []record.Pair) {
	adds, counts := t.op == record.Sum || t.op == record.Mean, t.op == record.Count
	slots, keys, offsets := t.slots, t.keys[:len(pairs)], t.offsets[:len(pairs)]
	for i, p := range pairs {
		// Nearly always the key is known and its value an integer or none.
		if s := atHome(slots, keys[i], offsets[i]); s != nil && byte(s.tally) == 0 {
			n, isInt := record.Int(data, p)
			if sum, fits := record.AddInts(s.coef, n); fits && (isInt && adds || counts) {
				s.coef = sum
				s.tally += oneValue
				start = p.End
				continue
			}
		}
		t.foldNumber(keys[i], offsets[i], data[start:p.KeyEnd], data[p.KeyEnd:p.End])
		start = p.End
	}
}

// foldNumber folds in any record. Numbers of different scales get a slot each,
// and meet when the buffer is sorted.
func (t *table) foldNumber(k tableKey, offset uint32, key, value []byte) {
	var v record.Value
	if t.op != record.Count {
		v.Decode(value, 0)
	}
	if len(key) >= maxLongKey || t.op != record.Count && !v.IsNumber {
		record.EmitEncoded(t.out, key, value)
		t.misses++
		return
	}
	s := t.find(k, offset, key, byte(v.Scale))
	switch sum, fits := record.AddInts(s.coef, v.Coef); {
	case s.key.high == 0:
		t.claim(s, k, key)
		s.coef, s.tally = v.Coef, uint64(v.Scale)
		t.misses++
	case t.op == record.Min:
		s.coef = min(s.coef, v.Coef)
	case t.op == record.Max:
		s.coef = max(s.coef, v.Coef)
	case fits:
		s.coef = sum
	default:
		t.emit(s)
		s.coef = v.Coef
	}
	s.tally += oneValue
}

func (t *table) emitTotal(key []byte, s *slot) {
	total := record.Total{Op: t.op, Values: int64(s.tally / oneValue)}
	if t.op != record.Count {
		total.Number = record.Number{Coef: s.coef, Scale: int32(s.tally % oneValue)}
	}
	record.EmitNumber(t.out, key, total.Number, total.Tally())
}
