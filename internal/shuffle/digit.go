package shuffle

import "math/bits"

const maxDigitBits = 12

// digit gathers bits from up to three bytes of a word. Text uses few of a
// byte's bits, so one pass sorts by two letters or three decimal digits.
type digit struct {
	shifts [3]uint8
	masks  [3]uint64
	bits   int
}

func (d *digit) of(word uint64) uint64 {
	return (word>>(d.shifts[0]&63)&d.masks[0] | word>>(d.shifts[1]&63)&d.masks[1] | word>>(d.shifts[2]&63)&d.masks[2]) & (1<<maxDigitBits - 1)
}

// pickDigit takes the highest varying bits, as many as suit that many entries, and returns the rest.
func pickDigit(varying uint64, entries int) (d digit, rest uint64) {
	var lows, widths [3]int
	budget := min(maxDigitBits, bits.Len(uint(entries)))
	for i := 0; i < 3 && varying != 0 && d.bits < budget; i++ {
		top := bits.Len64(varying)
		widths[i] = min((top-1)%8+1, budget-d.bits)
		lows[i] = top - widths[i]
		varying &= 1<<lows[i] - 1
		d.bits += widths[i]
	}
	below := d.bits
	for i, width := range widths {
		below -= width
		d.shifts[i], d.masks[i] = uint8(lows[i]-below), (1<<width-1)<<below
	}
	return d, varying
}

// histogram holds a place among the entries for each value of a digit.
type histogram [1 << maxDigitBits]uint32

func (h *histogram) take(value uint64) uint32 {
	h[value]++
	return h[value] - 1
}

// count fills h with where each value of d starts, once entries are sorted by it.
//
// It and scatter work out four digits before they store anything, since a load
// tends to wait for an earlier store whose address is not yet known.
func count(h *histogram, entries []entry, d *digit) *histogram {
	used := h[:1<<d.bits]
	clear(used)
	for ; len(entries) >= 4; entries = entries[4:] {
		d0, d1, d2, d3 := d.of(entries[0].word), d.of(entries[1].word), d.of(entries[2].word), d.of(entries[3].word)
		h[d0]++
		h[d1]++
		h[d2]++
		h[d3]++
	}
	for _, e := range entries {
		h[d.of(e.word)]++
	}
	var start uint32
	for i, n := range used {
		used[i], start = start, start+n
	}
	return h
}

func scatter(dst, src []entry, d *digit, starts *histogram) {
	for ; len(src) >= 4; src = src[4:] {
		d0, d1, d2, d3 := d.of(src[0].word), d.of(src[1].word), d.of(src[2].word), d.of(src[3].word)
		p0, p1, p2, p3 := starts.take(d0), starts.take(d1), starts.take(d2), starts.take(d3)
		dst[p0], dst[p1], dst[p2], dst[p3] = src[0], src[1], src[2], src[3]
	}
	for _, e := range src {
		dst[starts.take(d.of(e.word))] = e
	}
}
