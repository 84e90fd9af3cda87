package store

import (
	"os"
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
