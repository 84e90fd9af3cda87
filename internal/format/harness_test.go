package format

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
	"github.com/evenfold/evenfold/internal/store"
)

// files is a store that holds each object's content by its URI.
type files map[string]string

type memory struct {
	store.Store
	files  files
	remote bool
}

func (m memory) Remote(string) bool { return m.remote }

func (m memory) Stat(_ context.Context, uri string) (store.Object, error) {
	if content, ok := m.files[uri]; ok {
		return store.Object{URI: uri, Size: int64(len(content))}, nil
	}
	return store.Object{}, store.ErrNotFound
}

func (m memory) List(_ context.Context, folder string) (objects []store.Object, _ error) {
	for _, uri := range slices.Sorted(maps.Keys(m.files)) {
		if strings.HasPrefix(uri, folder) {
			objects = append(objects, store.Object{URI: uri, Size: int64(len(m.files[uri]))})
		}
	}
	return objects, nil
}

func (m memory) Open(_ context.Context, o store.Object, offset, length int64) (io.ReadCloser, error) {
	return io.NopCloser(strings.NewReader(m.files[o.URI][offset : offset+length])), nil
}

// collected holds records, and bad ones as "bad: CAUSE".
type collected struct {
	records []string
	offsets []int64
}

func (c *collected) Take(b *Batch) error {
	for _, r := range b.Records {
		c.records, c.offsets = append(c.records, string(b.Data[r.Start:r.End])), append(c.offsets, r.Offset)
	}
	return nil
}

func (c *collected) Bad(offset int64, cause error) error {
	c.records, c.offsets = append(c.records, "bad: "+cause.Error()), append(c.offsets, offset)
	return nil
}

// reading is an input and how it is read.
type reading struct {
	input     job.Input
	selection Selection
	splitSize int
	custom    InputFunc
}

func (r reading) from(ctx context.Context, st store.Store) (got collected, _ error) {
	r.input.URI = "/"
	spec := &job.Spec{Inputs: []job.Input{r.input}, SplitSize: job.Size(r.splitSize)}
	splits, err := Splits(ctx, st, spec, 1)
	if err != nil {
		return got, err
	}
	// One Reader for all splits spares its buffers.
	reader := Reader{Store: st, Input: &r.input, Select: r.selection, Custom: r.custom, Meter: new(protocol.Meter)}
	var size int64
	for _, split := range splits {
		reader.First, reader.columns = split.First, nil
		for o := range Objects(ctx, st, split.Extents) {
			if err := reader.Read(ctx, o, &got); err != nil {
				return got, err
			}
			size += o.Length
		}
	}
	if metered := reader.Meter.Bytes.Load(); metered != size {
		return got, fmt.Errorf("the meter shows %d of %d bytes", metered, size)
	}
	return got, nil
}

func (r reading) expect(t *testing.T, input files, want ...string) {
	t.Helper()
	got, err := r.from(t.Context(), memory{files: input})
	if err != nil {
		t.Fatalf("splitSize %d: %v", r.splitSize, err)
	}
	if !slices.Equal(got.records, want) {
		t.Fatalf("splitSize %d (-want +got):\n%.2000s", r.splitSize, cmp.Diff(want, got.records, cmpopts.EquateEmpty()))
	}
}

// expectAtEverySplit puts a boundary at every offset of one file.
func (r reading) expectAtEverySplit(t *testing.T, content string, want ...string) {
	t.Helper()
	for r.splitSize = 0; r.splitSize <= len(content); r.splitSize++ {
		r.expect(t, files{"/a": content}, want...)
	}
}

// expectFault wants a bad record or a *job.Fatal whose text has all the given parts.
func (r reading) expectFault(t *testing.T, input files, parts ...string) {
	t.Helper()
	got, err := r.from(t.Context(), memory{files: input})
	if _, fatal := errors.AsType[*job.Fatal](err); err != nil && !fatal {
		t.Fatalf("%v would be retried", err)
	}
	message := fmt.Sprint(err)
	if i := slices.IndexFunc(got.records, func(s string) bool { return strings.HasPrefix(s, "bad: ") }); i >= 0 {
		message = got.records[i]
	}
	for _, part := range parts {
		if !strings.Contains(message, part) {
			t.Errorf("the fault is %q, want it to name %q; records: %.60q", message, part, got.records)
		}
	}
}

func compressWith[W io.WriteCloser](newWriter func(io.Writer) W, text string) string {
	var out bytes.Buffer
	w := newWriter(&out)
	_, _ = io.WriteString(w, text) // a bytes.Buffer takes all
	_ = w.Close()
	return out.String()
}
