package tracker

import (
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"time"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
	"github.com/evenfold/evenfold/internal/sched"
)

const (
	// A checkpoint follows the last by at least checkpointInterval, and by
	// checkpointRest times what that took, so a large state costs a small share.
	checkpointInterval = time.Second
	checkpointRest     = 10
	maxCheckpointRest  = 2 * time.Minute
	historyInterval    = 5 * time.Second
	// historyTimeout keeps a sick store from hiding the failure it has caused.
	historyTimeout = 5 * time.Second
)

// checkpoint says what has been stored.
type checkpoint struct {
	changes        int64
	due, historyAt time.Time
	historyChanges int64
}

func (t *Tracker) checkpointDue(now time.Time) bool {
	return t.Address != "" && !now.Before(t.saved.due) && (t.sched.Changes() != t.saved.changes || t.historyDue(now))
}

func (t *Tracker) historyDue(now time.Time) bool {
	return t.sched.Changes() != t.saved.historyChanges && now.Sub(t.saved.historyAt) >= historyInterval && now.Before(t.leaseEnd)
}

// checkpoint stores the state and the history. The run can do without both, so
// only a lasting fault is an error.
func (t *Tracker) checkpoint(ctx context.Context) error {
	began := time.Now()
	err := t.saveState(ctx)
	var due bool
	t.update(func(now time.Time) { due = t.historyDue(now) })
	if due && err == nil {
		t.saveHistory(ctx, t.currentProgress())
	}
	t.saved.due = time.Now().Add(min(max(checkpointInterval, checkpointRest*time.Since(began)), maxCheckpointRest))
	var fatal *job.Fatal
	if err != nil && !errors.As(err, &fatal) {
		t.Log.Warn("could not store the run's state", "error", err)
		return nil
	}
	return err
}

func (t *Tracker) saveState(ctx context.Context) (err error) {
	var snapshot []byte
	var changes int64
	t.update(func(time.Time) {
		if changes = t.sched.Changes(); t.Address != "" && changes != t.saved.changes {
			snapshot, err = t.sched.Snapshot()
		}
	})
	if snapshot == nil {
		return err
	}
	defer t.doing("storing the run's state")()
	sealed := binary.BigEndian.AppendUint32(snapshot, crc32.ChecksumIEEE(snapshot))
	if err := t.store.Put(ctx, t.Run.Scratch().State(t.heard().Grant.Epoch), sealed); err != nil {
		return err
	}
	t.saved.changes = changes
	return nil
}

func (t *Tracker) restore(epoch int64, sealed []byte) (*sched.Scheduler, error) {
	end := len(sealed) - crc32.Size
	if end < 0 || crc32.ChecksumIEEE(sealed[:end]) != binary.BigEndian.Uint32(sealed[end:]) {
		return nil, errors.New("its checksum is wrong")
	}
	return sched.Restore(time.Now(), t.Run, epoch, t.heard().Settings, sealed[:end])
}

// saveHistory writes _HISTORY if it can. No result depends on it. A tracker that
// the operator has left writes none, since it would replace its successor's.
func (t *Tracker) saveHistory(ctx context.Context, progress job.Progress) {
	var history *job.History
	t.update(func(now time.Time) {
		if t.sched != nil && t.claimed && now.Before(t.leaseEnd) {
			history = t.sched.History()
			t.saved.historyAt, t.saved.historyChanges = now, t.sched.Changes()
		}
	})
	if history != nil {
		t.writeHistory(ctx, history, progress)
	}
}

func (t *Tracker) writeHistory(ctx context.Context, history *job.History, progress job.Progress) {
	protocol.Bound(&progress)
	if history.Progress = progress; progress.Phase.Finished() {
		history.End = time.Now()
	}
	ctx, cancel := context.WithTimeout(ctx, historyTimeout)
	defer cancel()
	if err := t.writeJSON(ctx, job.HistoryFile, history); err != nil {
		t.Log.Warn("could not store the run's history", "error", err)
	}
}
