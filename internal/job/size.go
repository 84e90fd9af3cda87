package job

import (
	"encoding/json"
	"fmt"
	"math/big"
	"regexp"
)

var (
	sizePattern = regexp.MustCompile(`^([0-9]+(?:\.[0-9]+)?)([A-Za-z]*)$`)
	sizeUnits   = map[string]int64{
		"": 1, "k": 1e3, "M": 1e6, "G": 1e9, "T": 1e12,
		"Ki": 1 << 10, "Mi": 1 << 20, "Gi": 1 << 30, "Ti": 1 << 40,
	}
)

// ParseSize reads a number of bytes with an optional suffix, as Kubernetes
// writes quantities: 1048576, 64Mi, 1.5G. A fraction of a byte is dropped.
func ParseSize(text string) (Size, error) {
	match := sizePattern.FindStringSubmatch(text)
	if match == nil || sizeUnits[match[2]] == 0 {
		return 0, fmt.Errorf("%q is not a size: write a number of bytes, or one with the suffix Ki, Mi, Gi, Ti, k, M, G or T", text)
	}
	number, _ := new(big.Rat).SetString(match[1]) // The pattern admits only numbers.
	number.Mul(number, big.NewRat(sizeUnits[match[2]], 1))
	whole := new(big.Int).Quo(number.Num(), number.Denom())
	if !whole.IsInt64() {
		return 0, fmt.Errorf("the size %s is too large", text)
	}
	return Size(whole.Int64()), nil
}

// UnmarshalJSON accepts a number or a string that ParseSize accepts.
func (s *Size) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) != nil {
		return json.Unmarshal(data, (*int64)(s))
	}
	if string(data) == "null" {
		return nil
	}
	size, err := ParseSize(text)
	*s = size
	return err
}
