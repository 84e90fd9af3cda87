package reducers

import (
	"github.com/shopspring/decimal"

	"github.com/evenfold/evenfold/internal/record"
)

// totalling returns sum, min, max, mean or count.
func totalling(op record.Op) Builtin {
	b := Builtin{Layout: record.Numbers, Op: op}
	if op == record.Count {
		b.Layout = record.KeysOnly
	}
	b.Partial = record.Reducer(func(g *record.Group, out *record.Emitter) error {
		t := record.Total{Op: op}
		err := t.AddGroup(g)
		record.EmitNumber(out, g.Key(), t.Number, t.Tally())
		return err
	}).Pass
	b.Final = record.Reducer(func(g *record.Group, out *record.Emitter) error {
		t := record.Total{Op: op}
		err := t.AddGroup(g)
		switch op {
		case record.Count:
			t.Number = record.Number{Coef: t.Values}
		case record.Mean:
			t.Number = mean(t.Number, t.Values)
		}
		record.EmitNumber(out, g.Key(), t.Number, 1)
		return err
	}).Pass
	return b
}

// extraPlaces is how many more decimal places a mean may have than its values.
const extraPlaces = 16

// mean keeps the sum's decimal places, and adds as few more as are needed.
func mean(sum record.Number, count int64) record.Number {
	for n := sum; n.Big == nil && n.Scale < extraPlaces && -1e17 < n.Coef && n.Coef < 1e17; n.Coef, n.Scale = n.Coef*10, n.Scale+1 {
		if n.Coef%count == 0 {
			return record.Number{Coef: n.Coef / count, Scale: n.Scale}
		}
	}
	rounded := sum.Decimal().DivRound(decimal.NewFromInt(count), sum.Places()+extraPlaces)
	for places := sum.Places() + extraPlaces - 1; places >= sum.Places() && rounded.Truncate(places).Equal(rounded); places-- {
		rounded = rounded.Truncate(places)
	}
	return record.Number{Big: &rounded}
}
