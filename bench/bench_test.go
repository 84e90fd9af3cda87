package main

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/store"
	"github.com/evenfold/evenfold/internal/store/storetest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// TestEveryWorkloadRuns uses the peers that need no installing, and one that is wrong on purpose.
func TestEveryWorkloadRuns(t *testing.T) {
	all := workloads
	t.Cleanup(func() { workloads = all })
	workloads = append(workloads, workload{name: "wrong", input: "lines", spec: textInput, pipeline: "cat '$IN'/* | sed 1d"})
	var out strings.Builder
	cmd := newCommand()
	cmd.SetArgs([]string{"--dir", t.TempDir(), "--mb", "1", "--repeats", "1", "--workloads", "all", "--peers", "built-in,gnu-sort"})
	cmd.SetOut(&out)
	cmd.SilenceErrors, cmd.SilenceUsage = true, true
	if err := cmd.Execute(); err == nil || !strings.HasPrefix(err.Error(), "wrong: gnu-sort wrote 9999 lines that differ") {
		t.Errorf("got %v", err)
	}
	for _, w := range all {
		if !strings.Contains(out.String(), "| "+w.name+" ") {
			t.Errorf("%s is not in:\n%s", w.name, &out)
		}
	}
}

func TestDigest(t *testing.T) {
	disk, err := store.New(job.Storage{}, nil)
	must(t, err)
	of := func(ordered bool, parts ...string) digest {
		dir := t.TempDir()
		for i, part := range parts {
			must(t, os.WriteFile(filepath.Join(dir, "part-"+string(rune('0'+i))), []byte(part), 0o600))
		}
		d, err := digestOf(t.Context(), disk, dir, "part-", ordered)
		must(t, err)
		return d
	}
	for name, holds := range map[string]bool{
		"parts do not matter":    of(true, "a\nb\n").sameLines(of(true, "a\n", "b\n")),
		"order need not matter":  of(false, "a\nb\n").sameLines(of(false, "b\na\n")),
		"order can matter":       !of(true, "a\nb\n").sameLines(of(true, "b\na\n")),
		"repeated lines count":   !of(false, "a\na\nb\n").sameLines(of(false, "c\nc\nb\n")),
		"sorted is across parts": of(false, "a\n", "b\n").sorted && !of(false, "b\n", "a\nc\n").sorted,
	} {
		if !holds {
			t.Error(name)
		}
	}
}

func TestProxyDelaysEveryRequest(t *testing.T) {
	const delay = 20 * time.Millisecond
	server := storetest.NewS3(t)
	endpoint, err := url.Parse(server.Storage.Endpoint)
	must(t, err)
	proxy, err := startSlowProxy("127.0.0.1", endpoint, delay)
	must(t, err)
	defer proxy.Close()
	slow, err := store.New(job.Storage{Endpoint: "http://" + proxy.Addr().String()}, server.Secret)
	must(t, err)

	content, start := strings.Repeat("a body\r\n\r\n", 100_000), time.Now()
	for range 2 {
		must(t, slow.Put(t.Context(), storetest.Root+"object", []byte(content)))
		if got, err := slow.Get(t.Context(), storetest.Root+"object"); err != nil || string(got) != content {
			t.Fatalf("got %d bytes, %v", len(got), err)
		}
	}
	if took := time.Since(start); took < 4*delay {
		t.Errorf("four requests took only %s", took)
	}
}
