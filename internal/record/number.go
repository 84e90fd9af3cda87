package record

import (
	"bytes"
	"cmp"
	"fmt"
	"math/bits"
	"regexp"
	"strconv"

	"github.com/shopspring/decimal"
)

// Number is an exact decimal: Coef / 10^Scale, or Big if that cannot hold it.
// It keeps its decimal places, so 1.50 + 1.50 is 3.00.
type Number struct {
	Coef  int64
	Scale int32
	Big   *decimal.Decimal
}

const smallDigits = 18 // any number of this many digits fits an int64

// An exponent has four digits at most, since every place it implies is computed.
var numberSyntax = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,4})?$`)

var commaNumber = regexp.MustCompile(`^[+-]?[\d. ]*\d,[\d,.]+$`)

// endsInNumber matches a line whose value is set off by something other than a
// tab. Taking that for a key with no value would silently leave it out of a sum.
var endsInNumber = regexp.MustCompile(`[,;|:= ]\s*"?[+-]?\.?\d[\d.]*"?\s*$`)

// ParseNumber reads an integer or a decimal, with an optional exponent and surrounding spaces.
func ParseNumber(text []byte) (Number, error) {
	if coef, scale, ok := parseSmall(text); ok {
		return Number{Coef: coef, Scale: scale}, nil
	}
	trimmed := bytes.TrimSpace(text)
	if coef, scale, ok := parseSmall(trimmed); ok {
		return Number{Coef: coef, Scale: scale}, nil
	}
	if commaNumber.Match(trimmed) {
		return Number{}, fmt.Errorf("value %s is not a number: a comma is ambiguous (in CSV, set csv.decimal to the file's decimal mark)", Quote(text))
	}
	if !numberSyntax.Match(trimmed) {
		return Number{}, fmt.Errorf("value %s is not a number", Quote(text))
	}
	big, err := decimal.NewFromString(string(trimmed))
	return Number{Big: &big}, err
}

const zeroDigits = 0x3030303030303030

// NonDigits has its lowest set bit in the first of a word's bytes that is not a digit.
func NonDigits(word uint64) uint64 {
	word ^= zeroDigits
	return (word | (word + 0x7676767676767676)) & 0x8080808080808080
}

func parseSmall(text []byte) (coef int64, scale int32, ok bool) {
	if n := len(text); n > 0 && n <= 8 {
		// Eight digits at once, with zeros shifted in before them.
		if word := Load8(text); NonDigits(word)<<(64-8*n) == 0 {
			digits := (word ^ zeroDigits) << (64 - 8*n)
			digits = digits * (1 + 10<<8) >> 8 & 0x00ff00ff00ff00ff
			digits = digits * (1 + 100<<16) >> 16 & 0x0000ffff0000ffff
			return int64(digits * (1 + 10000<<32) >> 32), 0, true
		}
	}
	sign := int64(1)
	if len(text) > 0 && text[0] == '-' {
		sign, text = -1, text[1:]
	}
	if len(text) == 0 || len(text) > smallDigits {
		return 0, 0, false
	}
	point := false
	for i, c := range text {
		switch {
		case c-'0' <= 9:
			coef = coef*10 + int64(c-'0')
		case c == '.' && !point && len(text) > 1:
			point, scale = true, int32(len(text)-1-i)
		default:
			return 0, 0, false
		}
	}
	return sign * coef, scale, true
}

// Decimal returns n in arbitrary precision.
func (n Number) Decimal() decimal.Decimal {
	if n.Big != nil {
		return *n.Big
	}
	return decimal.New(n.Coef, -n.Scale)
}

// Places returns the number of digits after the decimal point.
func (n Number) Places() int32 {
	if n.Big != nil {
		return max(0, -n.Big.Exponent())
	}
	return n.Scale
}

// align returns the coefficients of n and m at the larger of their scales, if they fit.
func align(n, m Number) (a, b int64, ok bool) {
	if n.Big != nil || m.Big != nil {
		return 0, 0, false
	}
	a, okA := timesTen(n.Coef, m.Scale-n.Scale)
	b, okB := timesTen(m.Coef, n.Scale-m.Scale)
	return a, b, okA && okB
}

func timesTen(coef int64, times int32) (int64, bool) {
	for ; times > 0; times-- {
		if bits.Len64(uint64(max(coef, -coef))) > 59 {
			return 0, false
		}
		coef *= 10
	}
	return coef, true
}

// AddInts returns a + b and whether it fits.
func AddInts(a, b int64) (int64, bool) {
	sum := a + b
	return sum, (a^sum)&(b^sum) >= 0
}

// Add returns n + m.
func (n Number) Add(m Number) Number {
	if a, b, ok := align(n, m); ok {
		if sum, ok := AddInts(a, b); ok {
			return Number{Coef: sum, Scale: max(n.Scale, m.Scale)}
		}
	}
	sum := n.Decimal().Add(m.Decimal())
	return Number{Big: &sum}
}

// CompareValue orders numbers by value.
func (n Number) CompareValue(m Number) int {
	if a, b, ok := align(n, m); ok {
		return cmp.Compare(a, b)
	}
	return n.Decimal().Cmp(m.Decimal())
}

// Compare orders numbers by value, then by decimal places, so that the least
// and the greatest of a set do not depend on its order.
func (n Number) Compare(m Number) int {
	return cmp.Or(n.CompareValue(m), cmp.Compare(n.Places(), m.Places()))
}

// Append appends n as text, with no exponent.
func (n Number) Append(dst []byte) []byte {
	if n.Big != nil {
		return append(dst, n.Big.StringFixed(n.Places())...)
	}
	if n.Scale == 0 {
		return strconv.AppendInt(dst, n.Coef, 10)
	}
	size := uint64(n.Coef)
	if n.Coef < 0 {
		dst, size = append(dst, '-'), -size
	}
	unit := uint64(1)
	for range n.Scale {
		unit *= 10
	}
	dst = strconv.AppendUint(dst, size/unit, 10)
	// Adding the unit keeps the fraction's leading zeros; its 1 becomes the point.
	point := len(dst)
	dst = strconv.AppendUint(dst, unit+size%unit, 10)
	dst[point] = '.'
	return dst
}
