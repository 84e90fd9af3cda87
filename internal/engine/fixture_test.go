package engine

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
	"github.com/evenfold/evenfold/internal/store"
	"github.com/evenfold/evenfold/internal/store/storetest"
)

// site is a place for a job's input and output: a directory or a bucket.
type site struct {
	t     *testing.T
	store store.Store
	root  string
	// s3 is nil for a directory.
	s3 *storetest.S3
}

func onDisk(t *testing.T) site {
	st, err := store.New(job.Storage{}, nil)
	must(t, err)
	return site{t: t, store: st, root: t.TempDir() + "/"}
}

func onS3(t *testing.T) site {
	s3 := storetest.NewS3(t)
	return site{t: t, store: s3.Store, root: storetest.Root, s3: s3}
}

func onBoth(t *testing.T, test func(*testing.T, site)) {
	for name, newSite := range map[string]func(*testing.T) site{"disk": onDisk, "s3": onS3} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, newSite(t))
		})
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (s site) put(name, content string) {
	s.t.Helper()
	must(s.t, s.store.Put(s.t.Context(), s.root+name, []byte(content)))
}

func (s site) get(name string) string {
	s.t.Helper()
	data, err := s.store.Get(s.t.Context(), s.root+name)
	must(s.t, err)
	return string(data)
}

func (s site) list(folder string) (names []string) {
	s.t.Helper()
	objects, err := s.store.List(s.t.Context(), s.root+folder)
	must(s.t, err)
	for _, object := range objects {
		names = append(names, strings.TrimPrefix(object.URI, s.root+folder))
	}
	return names
}

// wordCount returns a job that counts the words under in/ into out/.
func (s site) wordCount(reducers int32) Local {
	return Local{
		Store: s.store,
		Run: protocol.RunFile{
			Job: job.Identity{Name: "count", UID: rand.Text(), Run: "1"},
			Spec: job.Spec{
				Inputs: []job.Input{{URI: s.root + "in/", Format: job.Text}}, SplitSize: 8, Output: job.Output{URI: s.root + "out"},
				Mapper: job.Step{Builtin: "words"}, Reducer: job.Reducer{Step: job.Step{Builtin: "sum"}}, Reducers: &reducers,
			},
		},
		Settings: protocol.Settings{
			Map: protocol.RoleSettings{Slots: 2, MemoryBytes: 64 << 20}, MaxAttempts: 3, ProgressTimeout: time.Minute,
		},
		Env: []string{"PATH=/usr/bin:/bin"},
	}
}

// shell returns a map-only job whose mapper is a script.
func (s site) shell(script string) Local {
	s.put("in/a", "line\n")
	local := s.wordCount(0)
	local.Run.Spec.Mapper, local.Run.Spec.Reducer = job.Step{Command: []string{"sh", "-c", script}}, job.Reducer{}
	return local
}

func (s site) succeeds(local Local) job.Progress {
	s.t.Helper()
	progress, err := RunLocal(s.t.Context(), local)
	must(s.t, err)
	return progress
}

func (s site) fails(local Local, reason, message string) job.Progress {
	s.t.Helper()
	progress, err := RunLocal(s.t.Context(), local)
	var fatal *job.Fatal
	if !errors.As(err, &fatal) || fatal.Reason != reason || !strings.Contains(err.Error(), message) {
		s.t.Fatalf("got %v (%s), want %s with %q", err, progress.Reason, reason, message)
	}
	return progress
}

// output returns the whole output, having checked it against _SUCCESS.
func (s site) output() string {
	s.t.Helper()
	var success job.Success
	must(s.t, json.Unmarshal([]byte(s.get("out/"+job.SuccessFile)), &success))
	var text, named, present string
	for _, part := range success.Parts {
		content := s.get("out/" + part.Name)
		text, named = text+content, named+fmt.Sprintln(part.Name, part.Bytes, part.Records)
	}
	for _, name := range s.list("out/") {
		if content := s.get("out/" + name); strings.HasPrefix(name, "part-") {
			present += fmt.Sprintln(name, len(content), strings.Count(content, "\n"))
		}
	}
	s.expect("the parts beside _SUCCESS", present, named)
	return text
}

func (s site) expect(what string, got, want any) {
	s.t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		s.t.Fatalf("%s: got %q, want %q", what, fmt.Sprint(got), fmt.Sprint(want))
	}
}

func (s site) expectTidy() {
	s.t.Helper()
	s.expect("scratch", s.list("out/_scratch/"), []string{})
	if s.s3 != nil {
		s.expect("open uploads", s.s3.OpenUploads(), 0)
	}
}

// before returns the site's store with a hook before each call of one method.
func (s site) before(method string, hook func(uri string) error) store.Store {
	return &storetest.Faulty{Store: s.store, Before: func(call storetest.Call) error {
		if call.Method != method {
			return nil
		}
		return hook(call.URI)
	}}
}

func (s site) history() (history job.History) {
	s.t.Helper()
	must(s.t, json.Unmarshal([]byte(s.get("out/"+job.HistoryFile)), &history))
	return history
}

func (s site) clear(folder string) { must(s.t, s.store.Clear(context.Background(), s.root+folder)) }
