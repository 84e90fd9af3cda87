package engine

import (
	"os"
	"sync"
	"testing"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/tracker"
)

func TestAJobReplacesItsOwnOutputAndLeavesNothingElse(t *testing.T) {
	onBoth(t, func(_ *testing.T, s site) {
		s.put("in/a", "old words only\n")
		s.succeeds(s.wordCount(3))
		s.put("in/a", "b a\nc a\nb a\n")
		progress := s.succeeds(s.wordCount(1))
		s.expect("output", s.output(), "a\t3\nb\t2\nc\t1\n")
		s.expect("files", s.list("out/"), []string{job.HistoryFile, job.OwnerFile, job.SuccessFile, "part-00000"})
		s.expect("the history's progress", s.history().Progress.Counters, progress.Counters)
		s.expect("the history's attempts", len(s.history().Attempts), progress.Maps.Total+1)
		s.expectTidy()
		if _, err := os.Stat(s.root + "out/_scratch"); err == nil {
			s.t.Error("an empty scratch folder is left")
		}
	})
}

func TestSomeoneElsesOutputIsRefusedUnlessOverwriteIsSet(t *testing.T) {
	onBoth(t, func(_ *testing.T, s site) {
		s.put("in/a", "a\n")
		s.put("out/notes.txt", "mine")
		s.put("out/part-00007", "stale")
		local := s.wordCount(1)
		s.fails(local, tracker.OutputExists, "already holds notes.txt")
		s.expect("files", s.list("out/"), []string{"notes.txt", "part-00007"})

		local.Run.Spec.Output.Overwrite = true
		s.succeeds(local)
		s.expect("output", s.output(), "a\t1\n")
		s.expect("the file that is no part", s.get("out/notes.txt"), "mine")

		other, history := s.wordCount(1), s.get("out/"+job.HistoryFile)
		other.Run.Job.Namespace = "team"
		s.fails(other, tracker.OutputExists, "belongs to the job count")
		s.expect("history", s.get("out/"+job.HistoryFile), history)
	})
}

func TestOutputsThatNoSettingMakesSafeAreRefused(t *testing.T) {
	onBoth(t, func(t *testing.T, s site) {
		s.put("data/in/part-00000", "a\n")
		s.put("file", "mine")
		outputs := map[string]string{"data/in": "is or holds inputs[0]", "data/": "is or holds inputs[0]", "file": "is a file"}
		if s.s3 != nil {
			outputs[""] = "is the root of a bucket"
		} else {
			must(t, os.Symlink(s.root+"data", s.root+"link"))
			outputs["link/in"] = "is or holds inputs[0]"
		}
		before := s.list("")
		for output, message := range outputs {
			local := s.wordCount(1)
			local.Run.Spec.Inputs[0].URI = s.root + "data/in/part-*"
			local.Run.Spec.Output = job.Output{URI: s.root + output, Overwrite: true}
			s.fails(local, tracker.InvalidOutput, message)
			s.expect("files", s.list(""), before)
		}
	})
}

func TestAJobWhoseOutputWasTakenOverDoesNotCommit(t *testing.T) {
	onBoth(t, func(_ *testing.T, s site) {
		s.put("in/a", "slow\n")
		s.put("other/a", "quick\n")
		slow, quick := s.wordCount(1), s.wordCount(1)
		quick.Run.Job.Name, quick.Run.Spec.Inputs[0].URI, quick.Run.Spec.Output.Overwrite = "quick", s.root+"other", true
		overtake := sync.OnceValue(func() error {
			_, err := RunLocal(s.t.Context(), quick)
			return err
		})
		slow.Store = s.before("Begin", func(string) error { return overtake() })
		s.fails(slow, tracker.OutputExists, "job quick took over")
		s.expect("output", s.output(), "quick\t1\n")
		s.expect("history", s.history().Job.Name, "quick")
		s.expectTidy()
	})
}

func TestAJobWithNoRecordsWritesEmptyParts(t *testing.T) {
	onBoth(t, func(_ *testing.T, s site) {
		s.put("in/a", "")
		s.succeeds(s.wordCount(2))
		s.expect("output", s.output(), "")
		s.expect("files", s.list("out/")[3:], []string{"part-00000", "part-00001"})
	})
}
