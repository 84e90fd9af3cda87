package shuffle

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/partition"
	"github.com/evenfold/evenfold/internal/protocol"
	"github.com/evenfold/evenfold/internal/record"
	"github.com/evenfold/evenfold/internal/store"
)

const (
	reapedRecords = 4000
	// valuesPerKey makes a key span blocks, so that cuts inside keys meet seek points there.
	valuesPerKey = 500
)

func nthPosition(i int) protocol.Position {
	return protocol.Position{Key: fmt.Append(nil, "key-", i/valuesPerKey), Index: int64(i % valuesPerKey)}
}

func writeReapedRun(t *testing.T, st store.Store, run *protocol.Run) error {
	sorter := NewSorter(new(Memory), SortOptions{Scheme: partition.Verbatim(), Limit: 4 << 20, Spill: func(sorted *Sorted) error {
		return WriteRun(t.Context(), st, run, sorted, nil)
	}})
	out := record.NewEmitter(sorter, record.Encoded)
	for i := range reapedRecords {
		out.Emit(nthPosition(i).Key, []byte(strings.Repeat(".", 300)))
	}
	if err := record.Flush(out); err != nil {
		return err
	}
	return sorter.Close()
}

func TestReaperDeletesAllButTheIndexAndNothingEarly(t *testing.T) {
	st, err := store.New(job.Storage{}, nil)
	if err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(rt *rapid.T) {
		dir := t.TempDir()
		defer os.RemoveAll(dir)
		run := protocol.Run{URI: filepath.Join(dir, "run"), FileBytes: rapid.Int64Range(20_000, 300_000).Draw(rt, "file bytes")}
		if err := writeReapedRun(t, st, &run); err != nil {
			rt.Fatal(err)
		}
		starts := append(rapid.SliceOfNDistinct(rapid.IntRange(1, reapedRecords-1), 0, 20, rapid.ID).Draw(rt, "cuts"), 0)
		slices.Sort(starts)

		var reaper Reaper
		for _, start := range rapid.Permutation(starts).Draw(rt, "order") {
			within, end := protocol.Range{Open: true}, reapedRecords
			if start > 0 {
				within.From = nthPosition(start)
			}
			if next := slices.Index(starts, start) + 1; next < len(starts) {
				end = starts[next]
				within.To, within.Open = nthPosition(end), false
			}
			reader := NewSource(st).Read(t.Context(), []protocol.Run{run}, []protocol.Range{within}, new(protocol.Meter))
			for reader.Next() != nil {
				continue
			}
			if reader.Err() != nil || reader.Records != int64(end-start) {
				rt.Fatalf("records %d to %d: read %d, then %v", start, end, reader.Records, reader.Err())
			}
			reaper.Spend(t.Context(), st, reader.Slices)
			reaper.Wait()
		}

		left, _ := os.ReadDir(dir)
		if want := (run.Size-1)/run.FileBytes - (run.Size-run.IndexSize)/run.FileBytes + 1; int64(len(left)) != want {
			rt.Fatalf("%v are left, but the index is in %d files", left, want)
		}
	})
}
