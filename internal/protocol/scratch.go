package protocol

import (
	"encoding/hex"
	"fmt"
	"path"
	"strings"
)

// Scratch is a run's scratch folder, ending in a slash. Every name in it
// carries an epoch or an attempt, so no two processes write the same object.
type Scratch string

// State is where the tracker of an epoch keeps its snapshot.
func (s Scratch) State(epoch int64) string { return fmt.Sprintf("%sstate/%d", s, epoch) }

// Attempt is the folder of one attempt.
func (s Scratch) Attempt(attempt string) string { return fmt.Sprintf("%stasks/%s/", s, attempt) }

// Uploads is the folder that records the uploads that were begun, each under
// the name of its attempt, since stores cannot list them reliably.
func (s Scratch) Uploads() string { return string(s) + "uploads/" }

// Trackers is the folder of trackers' addresses. The latest epoch sorts last.
func (s Scratch) Trackers() string { return string(s) + "trackers/" }

// Tracker is an empty object whose name holds a tracker's address, so that one
// listing finds it.
func (s Scratch) Tracker(epoch int64, address string) string {
	return fmt.Sprintf("%s%09d-%x", s.Trackers(), epoch, address)
}

// TrackerAddress returns the address in a name made by Scratch.Tracker.
func TrackerAddress(uri string) (string, error) {
	_, encoded, _ := strings.Cut(path.Base(uri), "-")
	address, err := hex.DecodeString(encoded)
	if err != nil {
		return "", fmt.Errorf("%s does not name a tracker: %w", uri, err)
	}
	return string(address), nil
}
