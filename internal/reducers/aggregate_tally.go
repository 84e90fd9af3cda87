package reducers

import (
	"bytes"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/evenfold/evenfold/internal/record"
)

const (
	// A tally passes its values on at partialTallyBytes, but a final one has to hold them all.
	partialTallyBytes = 16 << 20
	finalTallyBytes   = 128 << 20
	tallyEntryBytes   = 48
)

// tallyValues totals the weight of each distinct value of g. Unless final, it
// passes the totals to emit, in order, and returns none.
func tallyValues(g *record.Group, final bool, weigh func([]byte) ([]byte, int64, error), emit func(string, int64)) ([]int64, error) {
	places, size := map[string]int{}, 0
	var totals []int64
	flush := func() {
		for _, value := range slices.Sorted(maps.Keys(places)) {
			emit(value, totals[places[value]])
		}
		clear(places)
		totals, size = totals[:0], 0
	}
	for text := range g.Values() {
		value, weight, err := weigh(text)
		if err != nil {
			return nil, err
		}
		if at, ok := places[string(value)]; ok {
			totals[at] += weight
			continue
		}
		places[string(value)], totals = len(totals), append(totals, weight)
		if size += len(value) + tallyEntryBytes; size > finalTallyBytes && final {
			return nil, fmt.Errorf("its distinct values take over %d MiB: the reducer distinct has no such limit", finalTallyBytes>>20)
		} else if size > partialTallyBytes && !final {
			flush()
		}
	}
	if !final {
		flush()
	}
	return totals, nil
}

func countUnique(g *record.Group, key []byte, final bool, out *record.Emitter) error {
	totals, err := tallyValues(g, final,
		func(value []byte) ([]byte, int64, error) { return value, 1, nil },
		func(value string, _ int64) { out.Emit(key, []byte(value)) })
	if final && err == nil {
		out.EmitInt(key, int64(len(totals)))
	}
	return err
}

// summarizeHistogram takes values that may end in a tab and a count. It writes
// how many there are, and the least, median, greatest and mean of their counts
// with the standard deviation.
func summarizeHistogram(g *record.Group, key []byte, final bool, out *record.Emitter) error {
	counts, err := tallyValues(g, final, cutCount,
		func(value string, count int64) { out.Emit(key, fmt.Appendf(nil, "%s\t%d", value, count)) })
	if !final || err != nil {
		return err
	}
	slices.Sort(counts)
	var sum, squares float64
	for _, count := range counts {
		sum += float64(count)
	}
	n := len(counts)
	mean := sum / float64(n)
	for _, count := range counts {
		// The conversion keeps the compiler from fusing operations, which would round differently.
		squares += float64((float64(count) - mean) * (float64(count) - mean))
	}
	report := fmt.Appendf(nil, "%d\t%d\t%d\t%d\t", n, counts[0], counts[n/2], counts[n-1])
	out.Emit(key, appendDouble(append(appendDouble(report, mean), '\t'), math.Sqrt(squares/float64(n))))
	return nil
}

func cutCount(text []byte) ([]byte, int64, error) {
	tab := bytes.LastIndexByte(text, '\t')
	if tab < 0 {
		return text, 1, nil
	}
	count, err := strconv.ParseInt(string(text[tab+1:]), 10, 64)
	if err != nil {
		err = fmt.Errorf("the count in %s is not an integer", record.Quote(text))
	}
	return text[:tab], count, err
}
