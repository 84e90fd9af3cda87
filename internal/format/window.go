package format

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/evenfold/evenfold/internal/record"
	"github.com/evenfold/evenfold/internal/scan"
)

// windowBytes keeps what was read in the processor's cache until it is mapped.
const windowBytes = 128 << 10

// maxWindow holds the largest record with any delimiter.
const maxWindow = record.MaxBytes + windowBytes

// TooLong is the error for a record that is over record.MaxBytes.
type TooLong struct{ Offset int64 }

func (*TooLong) Error() string {
	return fmt.Sprintf("the record is over the limit of %d MiB", record.MaxBytes>>20)
}

// window is the part of a stream that has been read and not yet used.
type window struct {
	source io.Reader
	buffer []byte
	// data lies in buffer and starts at offset in the stream.
	data   []byte
	offset int64
	// atEnd says that the stream has nothing after data.
	atEnd bool
}

func (w *window) reset(source io.Reader, offset int64) {
	*w = window{source: source, buffer: w.buffer, offset: offset}
}

func (w *window) discard(n int) {
	w.data, w.offset = w.data[n:], w.offset+int64(n)
}

// fill adds to data, unless the stream has ended. It at least doubles data, so
// that scanning a long record anew after each fill stays linear.
func (w *window) fill() error {
	held := len(w.data)
	if w.atEnd {
		return nil
	}
	if held >= maxWindow {
		return &TooLong{w.offset}
	}
	size := min(max(windowBytes, 2*held), maxWindow)
	if size > record.MaxBytes/2 {
		size = maxWindow
	}
	if size > len(w.buffer) {
		w.buffer = make([]byte, size, size+scan.Width)
	}
	n := copy(w.buffer, w.data)
	for n <= min(2*held, size-1) && !w.atEnd {
		read, err := w.source.Read(w.buffer[n:size])
		n += read
		if w.atEnd = errors.Is(err, io.EOF); err != nil && !w.atEnd {
			return err
		}
	}
	w.data = w.buffer[:n]
	return nil
}

// need fills until data holds n bytes or the stream has ended.
func (w *window) need(n int) error {
	for len(w.data) < n && !w.atEnd {
		if err := w.fill(); err != nil {
			return err
		}
	}
	return nil
}

// rest returns the stream from the start of data on.
func (w *window) rest() io.Reader {
	return io.MultiReader(bytes.NewReader(bytes.Clone(w.data)), w.source)
}
