package step

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/record"
)

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // cannot fail with these arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkMap reads a file through a mapper into an Emitter that keeps nothing.
// It reports processor time, which other work on the machine disturbs least.
func BenchmarkMap(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func(longest int) string { return strings.Repeat("w", 1+random.IntN(longest)) }
	long := func() string { return fmt.Sprintf("%010d\t%88s\n", random.Uint32(), "") }
	short := func() string { return fmt.Sprintf("user-%d\t%d\n", random.IntN(1e7), random.IntN(1e4)) }
	prose := func() string {
		words := make([]string, 5+random.IntN(15))
		for i := range words {
			words[i] = word(8)
		}
		return strings.Join(words, " ") + "\n"
	}
	row := func() string {
		return fmt.Sprintf("%d,2024-05-17,%s,\"%s, %s\",%d.%02d\n", random.Uint32(), word(12), word(9), word(9), random.IntN(1000), random.IntN(100))
	}
	object := func() string {
		return fmt.Sprintf(`{"id":%d,"user":{"name":%q,"tags":["a","b"]},"url":"https://example.com/%s","ms":%d}`+"\n", random.Uint32(), word(12), word(30), random.IntN(1e4))
	}
	for _, c := range []struct {
		name, format string
		mapper       job.Step
		layout       record.Layout
		line         func() string
	}{
		{"identity/100", job.Text, job.Step{}, record.Encoded, long},
		{"identity/18", job.Text, job.Step{}, record.Numbers, short},
		{"fields/18", job.Text, builtin("fields", args{"key": "1", "value": "2"}), record.Numbers, short},
		{"words", job.Text, builtin("words", nil), record.Numbers, prose},
		{"words/lowercase", job.Text, builtin("words", args{"lowercase": "true"}), record.Numbers, prose},
		{"CSV", job.CSV, builtin("fields", args{"key": "3", "value": "5"}), record.Numbers, row},
		{"JSONLines", job.JSONLines, builtin("fields", args{"key": "user.name", "value": "ms"}), record.Numbers, object},
		{"cat/100", job.Text, job.Step{Command: []string{"cat"}}, record.Encoded, long},
	} {
		b.Run(c.name, func(b *testing.B) {
			var text strings.Builder
			for text.Len() < 32<<20 {
				text.WriteString(c.line())
			}
			task := newTask(b, job.Spec{Mapper: c.mapper, Inputs: []job.Input{{Format: c.format}}}, text.String())
			out := record.NewEmitter(record.SinkFunc(func(*record.Batch) error { return nil }), c.layout)
			b.ReportAllocs()
			start := cpuTime()
			for b.Loop() {
				if err := Map(b.Context(), task, out); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric((cpuTime()-start).Seconds()*1e9/float64(b.N*text.Len()), "CPU-s/GB")
		})
	}
}
