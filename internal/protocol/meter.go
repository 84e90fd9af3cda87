package protocol

import "sync/atomic"

// Meter carries an attempt's progress to the goroutine that sends heartbeats.
type Meter struct {
	// Bytes counts input consumed, towards Task.InputBytes.
	Bytes atomic.Int64
	// Beats counts other signs of life, such as output or a line on stderr.
	Beats atomic.Int64
	// Status is the last text that the user's code reported.
	Status atomic.Pointer[string]
}
