package format

import "io"

const (
	blocksAhead = 4
	aheadBytes  = 256 << 10
)

// readAhead reads its source on a goroutine of its own, so that one large
// compressed file keeps two cores busy.
type readAhead struct {
	full, free chan []byte
	stop       chan struct{}
	// err is set before full is closed.
	err error
	// unread is the end of block.
	block, unread []byte
}

func newReadAhead(source io.Reader) *readAhead {
	a := &readAhead{full: make(chan []byte, blocksAhead), free: make(chan []byte, blocksAhead), stop: make(chan struct{})}
	for range blocksAhead {
		a.free <- make([]byte, aheadBytes)
	}
	go a.produce(source)
	return a
}

func (a *readAhead) produce(source io.Reader) {
	defer close(a.full)
	for a.err == nil {
		select {
		case <-a.stop:
			return
		case block := <-a.free:
			size := 0
			for size < aheadBytes && a.err == nil {
				n, err := source.Read(block[size:aheadBytes])
				size, a.err = size+n, err
			}
			a.full <- block[:size]
		}
	}
}

func (a *readAhead) Read(p []byte) (int, error) {
	for len(a.unread) == 0 {
		if a.block != nil {
			a.free <- a.block
		}
		if a.block = <-a.full; a.block == nil {
			return 0, a.err
		}
		a.unread = a.block
	}
	n := copy(p, a.unread)
	a.unread = a.unread[n:]
	return n, nil
}

// close returns once the source is no longer read.
func (a *readAhead) close() {
	close(a.stop)
	for range a.full { //nolint:revive // only the channel's end is of interest
	}
}
