package scan

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func checkAgainstLoops(t *testing.T, members string, text []byte) {
	s := NewSet(members)
	var indexes []uint32
	var words [][]byte
	start := 0
	for i := 0; i <= len(text); i++ {
		if i < len(text) && strings.IndexByte(members, text[i]) < 0 {
			continue
		}
		if i < len(text) {
			indexes = append(indexes, uint32(i))
		}
		if i > start {
			words = append(words, text[start:i])
		}
		start = i + 1
	}
	if got := s.AppendIndexes(nil, text); !slices.Equal(got, indexes) {
		t.Errorf("indexes of %q in %q = %v, want %v", members, text, got, indexes)
	}
	if got := make([]uint32, len(text)); !slices.Equal(got[:s.indexesPortably(got, text, 0)], indexes) {
		t.Errorf("portable indexes of %q in %q = %v, want %v", members, text, got, indexes)
	}
	if got := s.Contains(text); got != (indexes != nil) {
		t.Errorf("Contains of %q in %q = %v", members, text, got)
	}
	if got := slices.Collect(s.Words(text)); !slices.EqualFunc(got, words, bytes.Equal) {
		t.Errorf("words of %q between %q = %q, want %q", text, members, got, words)
	}
	if len(text) >= Width {
		if block := (*[Width]byte)(text); s.match(block) != s.matchPortably(block) {
			t.Errorf("the vector and the portable mask of %q in %q differ", members, block)
		}
	}
}

func TestSetAgreesWithPlainLoops(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		alphabet := make([]byte, 1+random.IntN(80))
		for i := range alphabet {
			alphabet[i] = byte(random.Uint32())
		}
		text := make([]byte, random.IntN(300))
		for i := range text {
			text[i] = alphabet[random.IntN(len(alphabet))]
		}
		// Bytes past the length must not count.
		checkAgainstLoops(t, string(alphabet[:random.IntN(min(5, len(alphabet)+1))]), text[:random.IntN(len(text)+1)])
	}
}

func FuzzSet(f *testing.F) {
	f.Add("a", bytes.Repeat([]byte("a"), 2*stride+1))
	f.Add(Spaces, []byte(strings.Repeat("some words\tof\xff text ", 8)))
	f.Fuzz(checkAgainstLoops)
}
