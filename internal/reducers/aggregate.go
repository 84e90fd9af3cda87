package reducers

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/evenfold/evenfold/internal/record"
)

// aggregator reduces the values of one of Hadoop's aggregate types, and emits
// under key. Unless final, what it emits can be aggregated again.
type aggregator func(g *record.Group, key []byte, final bool, out *record.Emitter) error

var aggregators = map[string]aggregator{
	"LongValueSum":   aggregateNumbers(parseLong, record.Number.Add, record.Number.Append),
	"LongValueMax":   aggregateNumbers(parseLong, extreme(1), record.Number.Append),
	"LongValueMin":   aggregateNumbers(parseLong, extreme(-1), record.Number.Append),
	"DoubleValueSum": aggregateNumbers(record.ParseNumber, record.Number.Add, appendAsDouble),
	"StringValueMax": aggregateStrings(1),
	"StringValueMin": aggregateStrings(-1),
	"UniqValueCount": countUnique,
	"ValueHistogram": summarizeHistogram,
}

// aggregatePartial combines the values of a key "Type:id".
func aggregatePartial(g *record.Group, out *record.Emitter) error { return aggregate(g, false, out) }

// aggregateFinal writes the id of a key "Type:id" with its result.
func aggregateFinal(g *record.Group, out *record.Emitter) error { return aggregate(g, true, out) }

func aggregate(g *record.Group, final bool, out *record.Emitter) error {
	kind, key, typed := bytes.Cut(g.Key(), []byte(":"))
	reduce := aggregators[string(kind)]
	if !typed || reduce == nil {
		return record.BadValue(g, errors.New("aggregate needs keys such as LongValueSum:id; its other types are "+
			"LongValueMax, LongValueMin, DoubleValueSum, StringValueMax, StringValueMin, UniqValueCount and ValueHistogram"))
	}
	if !final {
		key = g.Key()
	}
	if err := reduce(g, key, final, out); err != nil {
		return record.BadValue(g, err)
	}
	return nil
}

// aggregateNumbers is exact until it reports, so the result does not depend on how values were combined.
func aggregateNumbers(
	parse func([]byte) (record.Number, error),
	fold func(a, b record.Number) record.Number,
	report func(record.Number, []byte) []byte,
) aggregator {
	return func(g *record.Group, key []byte, final bool, out *record.Emitter) error {
		var total record.Number
		seen := false
		for value := range g.Values() {
			n, err := parse(value)
			if err != nil {
				return err
			}
			if seen {
				n = fold(total, n)
			}
			total, seen = n, true
		}
		if final {
			out.Emit(key, report(total, nil))
		} else {
			record.EmitNumber(out, key, total, 1)
		}
		return nil
	}
}

func parseLong(text []byte) (record.Number, error) {
	n, err := record.ParseNumber(text)
	if err == nil && n.Places() > 0 {
		err = fmt.Errorf("value %s is not an integer", record.Quote(text))
	}
	return n, err
}

func extreme(sign int) func(a, b record.Number) record.Number {
	return func(a, b record.Number) record.Number {
		if b.Compare(a) == sign {
			return b
		}
		return a
	}
}

func aggregateStrings(sign int) aggregator {
	return func(g *record.Group, key []byte, _ bool, out *record.Emitter) error {
		best, seen := []byte{}, false
		for value := range g.Values() {
			if !seen || bytes.Compare(value, best) == sign {
				best, seen = append(best[:0], value...), true
			}
		}
		out.Emit(key, best)
		return nil
	}
}

func appendAsDouble(n record.Number, dst []byte) []byte {
	return appendDouble(dst, n.Decimal().InexactFloat64())
}

// appendDouble writes x as Java does, which is what readers of Hadoop's output expect.
func appendDouble(dst []byte, x float64) []byte {
	if math.IsInf(x, 0) {
		return append(dst, strings.TrimPrefix(fmt.Sprint(x), "+")+"inity"...)
	}
	style := byte('E')
	if size := math.Abs(x); size == 0 || size >= 1e-3 && size < 1e7 {
		style = 'f'
	}
	digits, exponent, _ := strings.Cut(strconv.FormatFloat(x, style, -1, 64), "E")
	if dst = append(dst, digits...); !strings.Contains(digits, ".") {
		dst = append(dst, ".0"...)
	}
	if power, err := strconv.Atoi(exponent); err == nil {
		dst = fmt.Appendf(dst, "E%d", power)
	}
	return dst
}
