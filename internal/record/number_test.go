package record_test

import (
	"math"
	"math/big"
	"strings"
	"testing"

	"github.com/evenfold/evenfold/internal/record"
)

func TestNumbersAsPeopleTypeThem(t *testing.T) {
	for text, want := range map[string]string{
		"7": "7", "007": "7", "+7": "7", "  7  ": "7", "-0.50": "-0.50", ".5": "0.5", "5.": "5", "1e3": "1000", "1.5E-3": "0.0015",
		"12345678": "12345678", "123456789": "123456789", "-9223372036854775809": "-9223372036854775809",
	} {
		n, err := record.ParseNumber([]byte(text))
		if got := string(n.Append(nil)); got != want || err != nil {
			t.Errorf("%q: got %s (%v), want %s", text, got, err, want)
		}
	}
	for text, want := range map[string]string{
		"": "not a number", "-": "not a number", ".": "not a number", "1.2.3": "not a number", "NaN": "not a number", "1:": "not a number",
		"0x10": "not a number", "1e99999": "not a number", "1,5": "csv.decimal", "1.234,50": "csv.decimal",
	} {
		if _, err := record.ParseNumber([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want an error with %q", text, err, want)
		}
	}
}

func TestEveryCoefficientSurvivesEncoding(t *testing.T) {
	for shift := range 64 {
		for _, coef := range []int64{math.MaxInt64 >> shift, math.MinInt64 >> shift, 0x5a5a5a5a5a5a5a5a >> shift} {
			scale := int32(shift % 3 * 9)
			encoded := record.AppendNumber(nil, coef, scale)
			var v record.Value
			if end := v.Decode(append(encoded, 0xff, 0xff), 0); v.Coef != coef || v.Scale != scale || end != len(encoded) || record.SkipValue(encoded, 0) != end {
				t.Errorf("%d came back as %+v, ending at %d of %d", coef, v, end, len(encoded))
			}
		}
	}
}

func FuzzArithmeticIsExact(f *testing.F) {
	f.Add("999999999999999999", "0.5")
	f.Add("-1.25", "1e-20")
	f.Add("12345678", "-00.10")
	f.Fuzz(func(t *testing.T, a, b string) {
		n, errA := record.ParseNumber([]byte(a))
		m, errB := record.ParseNumber([]byte(b))
		if errA != nil || errB != nil {
			return
		}
		exact := func(text string) *big.Rat {
			r, ok := new(big.Rat).SetString(strings.TrimSpace(text))
			if !ok {
				t.Fatalf("%q was taken for a number", text)
			}
			return r
		}
		if sum := string(n.Add(m).Append(nil)); exact(sum).Cmp(new(big.Rat).Add(exact(a), exact(b))) != 0 {
			t.Errorf("%s + %s = %s", a, b, sum)
		}
		if got := n.CompareValue(m); got != exact(a).Cmp(exact(b)) {
			t.Errorf("%s against %s: got %d", a, b, got)
		}
	})
}
