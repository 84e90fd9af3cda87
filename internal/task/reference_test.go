package task_test

import (
	"cmp"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"
)

// The reference is a naive MapReduce on lines in memory. It shares no code with the engine.

func keyOf(line string) string { key, _, _ := strings.Cut(line, "\t"); return key }

func valueOf(line string) string { _, value, _ := strings.Cut(line, "\t"); return value }

func groupBy(lines []string, key func(string) string) (keys []string, groups map[string][]string) {
	groups = map[string][]string{}
	for _, line := range lines {
		groups[key(line)] = append(groups[key(line)], line)
	}
	return slices.Sorted(maps.Keys(groups)), groups
}

// exact is a number with the decimal places that it was written with.
type exact struct {
	*big.Rat
	places int
}

func parseExact(text string) exact {
	n, _ := new(big.Rat).SetString(text)
	_, fraction, _ := strings.Cut(text, ".")
	return exact{n, len(fraction)}
}

func (e exact) String() string { return e.FloatString(e.places) }

func compareExact(a, b exact) int { return cmp.Or(a.Cmp(b.Rat), cmp.Compare(a.places, b.places)) }

func sumOf(numbers []exact) exact {
	sum := exact{Rat: new(big.Rat)}
	for _, n := range numbers {
		sum = exact{sum.Add(sum.Rat, n.Rat), max(sum.places, n.places)}
	}
	return sum
}

func referenceNumber(reducer string, lines []string) string {
	var numbers []exact
	for _, line := range lines {
		numbers = append(numbers, parseExact(valueOf(line)))
	}
	sum := sumOf(numbers)
	switch reducer {
	case "min":
		return slices.MinFunc(numbers, compareExact).String()
	case "max":
		return slices.MaxFunc(numbers, compareExact).String()
	case "mean":
		mean := sum.Quo(sum.Rat, big.NewRat(int64(len(numbers)), 1)).FloatString(sum.places + 16)
		short := max(len(strings.TrimRight(mean, "0")), len(mean)-16)
		return strings.TrimSuffix(mean[:short], ".")
	default:
		return sum.String()
	}
}

func reference(reducer string, lines []string) (out []string) {
	keys, groups := groupBy(lines, keyOf)
	for _, key := range keys {
		switch group := groups[key]; reducer {
		case "identity":
			out = append(out, group...)
		case "distinct":
			out = append(out, slices.Compact(slices.Sorted(slices.Values(group)))...)
		case "count":
			out = append(out, fmt.Sprintf("%s\t%d", key, len(group)))
		default:
			out = append(out, key+"\t"+referenceNumber(reducer, group))
		}
	}
	if reducer == "top" {
		slices.SortStableFunc(out, func(a, b string) int { return parseExact(valueOf(b)).Cmp(parseExact(valueOf(a)).Rat) })
		out = out[:min(len(out), 10)]
	}
	return out
}

func referenceJoin(kind string, first, second []string) (out []string) {
	keys, _ := groupBy(slices.Concat(first, second), keyOf)
	_, firsts := groupBy(first, keyOf)
	_, seconds := groupBy(second, keyOf)
	for _, key := range keys {
		left, right := firsts[key], seconds[key]
		if len(left) == 0 && (kind == "right" || kind == "full") {
			left = []string{""}
		} else if len(right) == 0 && (kind == "left" || kind == "full") {
			right = []string{""}
		}
		for _, l := range left {
			for _, r := range right {
				out = append(out, key+"\t"+valueOf(l)+"\t"+valueOf(r))
			}
		}
	}
	return out
}
