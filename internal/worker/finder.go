package worker

import (
	"context"
	"fmt"
	"time"

	"github.com/evenfold/evenfold/internal/protocol"
	"github.com/evenfold/evenfold/internal/store"
)

// lookUpTime bounds a look-up, which the store would otherwise retry for minutes.
const lookUpTime = 3 * time.Second

// Finder is the Tracker of a worker in a pod. It finds the latest tracker in
// scratch, and looks again after each failed call. It takes one call at a time.
type Finder struct {
	Store   store.Store
	Scratch protocol.Scratch
	// Call sends a report to an address.
	Call func(ctx context.Context, address string, report *protocol.Report) (*protocol.Instruction, error)

	address string
	works   bool
}

// Poll implements Tracker.
func (f *Finder) Poll(ctx context.Context, report *protocol.Report) (*protocol.Instruction, error) {
	if !f.works {
		// With the store down, the last address is the best guess.
		if err := f.lookUp(ctx); f.address == "" {
			return nil, err
		}
	}
	instruction, err := f.Call(ctx, f.address, report)
	if ctx.Err() == nil {
		f.works = err == nil
	}
	return instruction, err
}

func (f *Finder) lookUp(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, lookUpTime)
	defer cancel()
	trackers, err := f.Store.List(ctx, f.Scratch.Trackers())
	if err != nil {
		return err
	}
	if len(trackers) == 0 {
		return fmt.Errorf("no tracker has left its address in %s yet", f.Scratch.Trackers())
	}
	f.address, err = protocol.TrackerAddress(trackers[len(trackers)-1].URI)
	return err
}
