package format

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/store"
	"github.com/evenfold/evenfold/internal/store/storetest"
)

func TestListing(t *testing.T) {
	st := memory{files: files{"s3://b/in": ""}}
	for name := range strings.FieldsSeq(`a.csv b.txt _x.csv .hidden _SUCCESS sub/ sub/c.csv sub_$folder$ _tmp/d.csv
		sub/.git/e.csv [1].csv out/part-00000 output.txt temp/run`) {
		st.files["s3://b/in/"+name] = "x"
	}
	st.files["s3://b/inner/f"] = "x"
	const all = "[1].csv a.csv b.txt output.txt sub/c.csv"
	for uri, want := range map[string]string{
		"in": all, "in/": all, "in/*": all,
		"in/a.csv":          "a.csv",
		"in/_x.csv":         "_x.csv",
		"in/_tmp":           "_tmp/d.csv",
		"in/_*.csv":         "_x.csv",
		"in/[1].csv":        "[1].csv",
		"in/*.csv":          "[1].csv a.csv",
		"in/**/*.csv":       "[1].csv a.csv sub/c.csv",
		"in/s?b":            "sub/c.csv",
		"in/{a.csv,b.*}":    "a.csv b.txt",
		"in/nothing":        NoInput,
		"in/*.json":         NoInput,
		"in/out/part-00000": NoInput,
		"in/[a":             job.InvalidSpec,
	} {
		spec := &job.Spec{
			Inputs: []job.Input{{URI: "s3://b/" + uri}},
			Output: job.Output{URI: "s3://b/in/out"}, Storage: job.Storage{Scratch: "s3://b/in/temp/"},
		}
		objects, err := list(t.Context(), st, spec, 0)
		var got []string
		for _, o := range objects {
			got = append(got, strings.TrimPrefix(o.URI, "s3://b/in/"))
		}
		if fatal, ok := errors.AsType[*job.Fatal](err); ok {
			got = append(got, fatal.Reason)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s lists %v (%v), want %s", uri, got, err, want)
		}
	}
}

// sized is a store of objects that have only a size.
type sized struct {
	store.Store
	count int
	size  int64
}

func (s sized) List(_ context.Context, folder string) (objects []store.Object, _ error) {
	for i := range s.count {
		objects = append(objects, store.Object{URI: fmt.Sprintf("%s%06d", folder, i), Size: s.size})
	}
	return objects, nil
}

func TestChosenSplitsAreFewAndEqual(t *testing.T) {
	for _, c := range []struct {
		objects     int
		size        int64
		slots, want int
	}{
		{3, 1000, 8, 1},
		{1, 0, 8, 1},
		{1, 1e9, 2, 4},
		{7, 143e6, 2, 4},
		{1, 1e9, 8, 8},
		{1, 64e6, 8, 8},
		{10, 1e9, 8, 40},
		{100_000, 1000, 8, 16},
		{10_000, 1e10, 1000, 100_000},
	} {
		splits, err := Splits(t.Context(), sized{count: c.objects, size: c.size}, &job.Spec{Inputs: []job.Input{{URI: "/"}}}, c.slots)
		if err != nil {
			t.Fatal(err)
		}
		var total, largest int64
		for _, split := range splits {
			var size int64
			for _, e := range split.Extents {
				size += e.Length
			}
			total, largest = total+size, max(largest, size)
		}
		if len(splits) != c.want || total != int64(c.objects)*c.size || largest > total/int64(c.want)*101/100 {
			t.Errorf("%+v: %d splits of %d bytes in all, the largest of %d", c, len(splits), total, largest)
		}
	}
}

func TestSplitsKeepInputsApartAndCompressedFilesWhole(t *testing.T) {
	st := memory{files: files{"/a/1": "1234567890", "/a/2.gz": "1234567890", "/b/1": "1", "/b/2": "1"}}
	splits, err := Splits(t.Context(), st, &job.Spec{Inputs: []job.Input{{URI: "/a"}, {URI: "/b"}}, SplitSize: 4}, 1)
	var got []string
	for _, split := range splits {
		text := fmt.Append(nil, split.Input)
		for _, e := range split.Extents {
			text = fmt.Appendf(text, " %s:%d+%d", e.URI, e.Offset, e.Length)
		}
		got = append(got, string(text))
	}
	want := []string{"0 /a/1:0+4", "0 /a/1:4+4", "0 /a/1:8+2", "0 /a/2.gz:0+10", "1 /b/1:0+1 /b/2:0+1"}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("splits = %q, %v, want %q", got, err, want)
	}
}

func TestSplitSizeThatMakesTooManyTasksIsRefused(t *testing.T) {
	_, err := Splits(t.Context(), sized{count: 1, size: 1e12}, &job.Spec{Inputs: []job.Input{{URI: "/"}}, SplitSize: 64}, 1)
	if err == nil || !strings.Contains(err.Error(), "splitSize") {
		t.Errorf("error = %v, want one that names splitSize", err)
	}
}

func TestSmallRemoteObjectsAreFetchedTogether(t *testing.T) {
	input, want := files{}, []string{}
	for i := range objectsAhead {
		input[fmt.Sprintf("/%02d", i)], want = fmt.Sprintln(i), append(want, fmt.Sprint(i))
	}
	// No request is answered until all have been made.
	var asked sync.WaitGroup
	asked.Add(len(input))
	st := &storetest.Faulty{Store: memory{files: input, remote: true}, Before: func(call storetest.Call) error {
		if call.Method == "Open" {
			asked.Done()
			asked.Wait()
		}
		return nil
	}}
	if got, err := (reading{}).from(t.Context(), st); err != nil || !slices.Equal(got.records, want) {
		t.Errorf("records = %q, %v", got.records, err)
	}
}
