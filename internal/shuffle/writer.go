package shuffle

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"

	"github.com/klauspost/compress/s2"

	"github.com/evenfold/evenfold/internal/protocol"
	"github.com/evenfold/evenfold/internal/store"
)

// WriteRun stores a sorted buffer under run.URI and completes the description
// of the run. sampler may be nil.
func WriteRun(ctx context.Context, st store.Store, run *protocol.Run, sorted *Sorted, sampler *Sampler) error {
	return writeRun(ctx, st, run, int64(len(sorted.arena)), func(w *runWriter) error {
		sorted.chunk.order = run.Order
		for w.err == nil && sorted.advance() {
			w.add(&sorted.chunk)
			if sampler != nil {
				sampler.add(&sorted.chunk)
			}
		}
		return nil
	})
}

// CopyRun stores all that a reader yields as one run. The records keep their positions.
func CopyRun(ctx context.Context, st store.Store, run *protocol.Run, from *Reader, sizeHint int64) error {
	return writeRun(ctx, st, run, sizeHint, func(w *runWriter) error {
		for w.err == nil && from.Next() != nil {
			w.add(from.current)
		}
		return from.Err()
	})
}

func writeRun(ctx context.Context, st store.Store, run *protocol.Run, sizeHint int64, fill func(*runWriter) error) error {
	w := &runWriter{
		files: filesWriter{ctx: ctx, store: st, run: run, sizeHint: sizeHint},
		run:   run, compress: st.Remote(run.URI), out: make([]byte, 0, writeBytes+3*blockBytes),
	}
	defer w.files.abort()
	if err := fill(w); err != nil {
		return err
	}
	if w.finish(); w.err != nil {
		return fmt.Errorf("writing %s: %w", run.URI, w.err)
	}
	return w.files.close()
}

const (
	// writeBytes is how much is handed to the store at once.
	writeBytes = 256 << 10
	// compressionPause is how many blocks stay plain after one that did not shrink.
	compressionPause = 32
)

type runWriter struct {
	files filesWriter
	run   *protocol.Run
	err   error

	// out holds finished blocks, then the open one from blockStart on.
	out        []byte
	blockStart int
	isOpen     bool

	compress   bool
	pause      int
	compressed []byte

	seekPoints []byte
	// firstKey and lastKey, of the finished blocks, are cut to one byte past maxSeekKey.
	firstKey, lastKey []byte
	// keyAt and keyLen locate the last key in out.
	keyAt, keyLen int
}

func clip(key []byte) []byte { return key[:min(len(key), maxSeekKey+1)] }

func (w *runWriter) add(c *chunk) {
	large := len(c.Key)+len(c.Values) > 2*blockBytes
	if w.isOpen && (large || len(w.out)-w.blockStart >= blockBytes) {
		w.closeBlock()
	}
	if !w.isOpen {
		w.addSeekPoint(c)
		w.openBlock()
	}
	w.run.Records += c.count
	w.run.Bytes += c.bytes()
	out := c.appendHeader(w.out, w.run.Order)
	if large {
		w.out = out
		w.writeLarge(c)
		return
	}
	w.keyAt, w.keyLen = len(out), len(c.Key)
	at := len(out)
	out = out[:cap(out)]
	at += moveShort(out[at:], c.Key)
	at += moveShort(out[at:], c.Values)
	w.out = out[:at]
}

const shortMove = 16

// moveShort is copy into a dst with room to spare, without a call for a short src.
func moveShort(dst, src []byte) int {
	if len(src) > shortMove || cap(src) < shortMove || len(dst) < shortMove {
		return copy(dst, src)
	}
	*(*[shortMove]byte)(dst) = [shortMove]byte(src[:shortMove])
	return len(src)
}

// addSeekPoint names the new block by as little of its first key as tells it
// from the last block. A block whose key would be too long goes without.
func (w *runWriter) addSeekPoint(c *chunk) {
	if w.run.Records == 0 {
		w.firstKey = bytes.Clone(clip(c.Key))
		return
	}
	point := seekPoint{c.position(), w.run.Size + int64(len(w.out))}
	if shared := commonPrefix(w.lastKey, c.Key); shared < len(c.Key) {
		point.Position = protocol.Position{Key: c.Key[:shared+1]}
	}
	if len(point.Key) <= maxSeekKey {
		w.seekPoints = point.appendTo(w.seekPoints)
	}
}

func (w *runWriter) openBlock() {
	w.blockStart, w.isOpen = len(w.out), true
	w.out = w.out[:len(w.out)+blockHeader]
}

func (w *runWriter) closeBlock() {
	w.lastKey = append(w.lastKey[:0], clip(w.out[w.keyAt:w.keyAt+w.keyLen])...)
	content := w.blockStart + blockHeader
	plain := len(w.out) - content
	if w.pause--; w.compress && w.pause < 0 {
		w.compressed = s2.Encode(w.compressed[:cap(w.compressed)], w.out[content:])
		if len(w.compressed) < plain*7/8 {
			w.out = append(w.out[:content], w.compressed...)
		} else {
			w.pause = compressionPause
		}
	}
	w.seal(len(w.out)-content, plain)
	if len(w.out) >= writeBytes {
		w.flush()
	}
}

// seal fills in the open block's header. The block goes on with rest.
func (w *runWriter) seal(stored, plain int, rest ...[]byte) {
	block := w.out[w.blockStart:]
	binary.LittleEndian.PutUint32(block, uint32(stored))
	binary.LittleEndian.PutUint32(block[4:], uint32(plain))
	binary.LittleEndian.PutUint32(block[8:], checksum(append([][]byte{block[:8], block[blockHeader:]}, rest...)...))
	w.isOpen = false
}

// writeLarge ends the open block with c's key and values, without copying them.
func (w *runWriter) writeLarge(c *chunk) {
	w.lastKey = append(w.lastKey[:0], clip(c.Key)...)
	w.endBlockWith(c.Key, c.Values)
}

func (w *runWriter) endBlockWith(a, b []byte) {
	size := len(w.out) - w.blockStart - blockHeader + len(a) + len(b)
	w.seal(size, size, a, b)
	w.flush()
	w.write(a)
	w.write(b)
}

func (w *runWriter) flush() {
	w.write(w.out)
	w.out = w.out[:0]
}

func (w *runWriter) write(b []byte) {
	if w.err == nil {
		w.err = w.files.write(b)
	}
}

func (w *runWriter) finish() {
	if w.isOpen {
		w.closeBlock()
	}
	blocks := w.run.Size + int64(len(w.out))
	w.openBlock()
	w.endBlockWith(appendBytes(nil, w.firstKey[:commonPrefix(w.firstKey, w.lastKey)]), w.seekPoints)
	w.run.IndexSize = w.run.Size - blocks
}
