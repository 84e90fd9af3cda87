package shuffle

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/klauspost/compress/s2"

	"github.com/evenfold/evenfold/internal/protocol"
	"github.com/evenfold/evenfold/internal/record"
	"github.com/evenfold/evenfold/internal/store"
)

// blockReader reads and verifies the blocks in a stretch of a run file.
type blockReader struct {
	files filesReader
	// offset is that of the next block, whose header has been read already.
	offset, end   int64
	header        [blockHeader]byte
	stored, plain []byte
}

func (r *blockReader) open(ctx context.Context, st store.Store, run protocol.Run, from, to int64) error {
	r.offset, r.end = from, to
	r.files = filesReader{ctx: ctx, store: st, run: run, offset: from, end: to}
	return r.files.read(r.header[:])
}

// next returns the content of the next block, valid until the next call.
func (r *blockReader) next() ([]byte, error) {
	header := r.header
	size, plainSize := int(binary.LittleEndian.Uint32(header[:])), int(binary.LittleEndian.Uint32(header[4:]))
	r.offset += int64(blockHeader + size)
	if r.offset > r.end || size > maxBlockBytes {
		return nil, ErrDamaged
	}
	withNextHeader := size + int(min(blockHeader, r.end-r.offset))
	r.stored = resize(r.stored, withNextHeader)
	if err := r.files.read(r.stored); err != nil {
		return nil, err
	}
	copy(r.header[:], r.stored[size:])
	content := r.stored[:size]
	if checksum(header[:8], content) != binary.LittleEndian.Uint32(header[8:]) {
		return nil, ErrDamaged
	}
	if size == plainSize {
		return content, nil
	}
	r.plain = resize(r.plain, plainSize)
	return s2.Decode(r.plain, content)
}

// resize reuses b for n bytes, unless one large record has made it wasteful.
func resize(b []byte, n int) []byte {
	if cap(b) > 4*blockBytes && n < cap(b)/2 {
		b = nil
	}
	return slices.Grow(b[:0], n)[:n]
}

// cursor walks the chunks of one run that lie in a range.
type cursor struct {
	chunk
	block []byte
	at    int
	// Chunks need comparing with the range only in its first and last blocks.
	beforeStart, nearEnd bool
	// crowded says that the open blocks are too many for the processor to see
	// that each is read in order, or to keep them in its cache.
	crowded bool

	run    protocol.Run
	within protocol.Range
	// common is the start that all of the run's keys share.
	common []byte
	stretch
	blocks blockReader
	err    error
}

func (c *cursor) open(ctx context.Context, source *Source, run protocol.Run, within protocol.Range) error {
	index, err := source.index(ctx, run)
	if err != nil {
		return err
	}
	*c = cursor{run: run, within: within, beforeStart: true, blocks: blockReader{stored: c.blocks.stored, plain: c.blocks.plain}}
	c.stretch, c.common = index.locate(within, run.Size-run.IndexSize), bytes.Clone(index.common)
	return c.blocks.open(ctx, source.store, run, c.from, c.to)
}

// advance moves to the next chunk and reports whether there is one.
func (c *cursor) advance() bool {
	for {
		if c.at == len(c.block) && !c.nextBlock() {
			return false
		}
		start := c.at
		c.at = c.decode(c.block, start, c.run.Order)
		if c.crowded {
			prefetchNext(c.block, c.at, min(c.at-start, maxPrefetchSpan))
		}
		if c.beforeStart {
			skip := c.before(c.within.From)
			if skip == c.count {
				continue
			}
			c.Values = c.Values[record.SkipValues(c.Values, 0, int(skip)):]
			c.count, c.index, c.beforeStart = c.count-skip, c.index+skip, false
		}
		if c.nearEnd {
			if keep := c.before(c.within.To); keep < c.count {
				c.Values, c.count = c.Values[:record.SkipValues(c.Values, 0, int(keep))], keep
			}
		}
		return c.count > 0
	}
}

// prefetchNext fetches the chunk at block[at:] and the head of the one after, if they are of that size.
func prefetchNext(block []byte, at, size int) {
	prefetch(block, []uint32{uint32(at + cacheLine)}, size)
}

// before returns how many of the chunk's values lie before p.
func (c *chunk) before(p protocol.Position) int64 {
	start := c.position()
	switch {
	case start.Compare(p) >= 0:
		return 0
	case start.Order == p.Order && bytes.Equal(start.Key, p.Key):
		return min(c.count, p.Index-start.Index)
	default:
		return c.count
	}
}

func (c *cursor) nextBlock() bool {
	if c.blocks.offset == c.blocks.end {
		return false
	}
	c.nearEnd = !c.within.Open && c.blocks.offset >= c.lastSeek
	block, err := c.blocks.next()
	if err != nil {
		c.err = runError(c.run, err)
		return false
	}
	c.block, c.at = block, 0
	return true
}

func runError(run protocol.Run, err error) error {
	if errors.Is(err, store.ErrNotFound) || errors.Is(err, store.ErrChanged) {
		return fmt.Errorf("%w: %s", ErrDamaged, err.Error())
	}
	return fmt.Errorf("reading %s: %w", run.URI, err)
}
