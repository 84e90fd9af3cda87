package store

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestOnlyALargeJobUncachesWhatItHasRead(t *testing.T) {
	file, err := os.Create(t.TempDir() + "/input")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	small, large := int64(1<<20), machineMemory()
	for _, c := range []struct{ scratch, from, to, want int64 }{
		{small, 0, 5 * uncacheBytes, 0},
		{large, 0, 5*uncacheBytes + 1, 5 * uncacheBytes},
		{large, uncacheBytes + 1, 2*uncacheBytes - 1, uncacheBytes + 1},
	} {
		var cache pageCache
		cache.scratchBytes.Store(c.scratch)
		if got := cache.release(file, c.from, c.to); got != c.want {
			t.Errorf("%+v: still cached from %d", c, got)
		}
	}
}

func TestALargeJobKeepsOnlyItsLatestPartsCached(t *testing.T) {
	var cache pageCache
	write := func(names ...string) (kept []string) {
		for _, name := range names {
			cache.wrote(Object{URI: filepath.Join(t.TempDir(), name), Size: machineMemory() / cacheShare * 2 / 5})
		}
		for _, part := range cache.parts {
			kept = append(kept, filepath.Base(part.URI))
		}
		return kept
	}
	if kept := write("a", "b", "c"); kept != nil {
		t.Errorf("a small job keeps track of %v", kept)
	}
	cache.scratchBytes.Store(machineMemory())
	if kept := write("d", "e", "f", "g"); !slices.Equal(kept, []string{"f", "g"}) {
		t.Errorf("kept %v", kept)
	}
}
