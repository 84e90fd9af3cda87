package store

import (
	"time"

	"github.com/evenfold/evenfold/internal/job"
)

const (
	UsualPart   = usualPart
	ClearBatch  = clearBatch
	MaxParts    = maxParts
	FlightBytes = flightBytes
)

var PartBytes = partBytes

// NewHasty returns an S3 store that waits little between tries, and gives up after patience.
func NewHasty(storage job.Storage, secret Secret, patience time.Duration) (Store, error) {
	return newS3("", storage, secret, timing{stall: time.Second, patience: patience, longestWait: 20 * time.Millisecond})
}
