// Package record holds the types that carry records into and out of every
// step, built-in or not: Emitter for what a step writes, Group for what a
// reducer reads.
package record

import (
	"bytes"
	"fmt"
	"math"
	"slices"

	"github.com/evenfold/evenfold/internal/job"
)

// MaxBytes is the size of the largest record.
const MaxBytes = 128 << 20

// batchBytes keeps a batch in the processor's cache until its sink has taken it.
const batchBytes = 32 << 10

// recordSpare is room for what a layout adds to a record, and for the spare room after a batch.
const recordSpare = 64

// Layout is how an Emitter writes values into its batches.
type Layout uint8

const (
	// Lines makes Batch.Data finished text: key, tab, value, newline. A nil
	// value has no tab.
	Lines Layout = iota
	// Encoded follows each key with its value in the form that Value decodes.
	Encoded
	// Numbers is Encoded for a reducer that needs numbers. Values are parsed as
	// they are emitted, while their place in the input is still known.
	Numbers
	// KeysOnly is Encoded for a reducer that never looks at values.
	KeysOnly
)

// Batch is a series of records. Each starts in Data where the last one ended.
type Batch struct {
	Data  []byte
	Pairs []Pair
}

// Pair gives the offsets at which a record's key and the whole record end.
type Pair struct{ KeyEnd, End uint32 }

// Line returns record i of a batch in the Lines layout.
func (b *Batch) Line(i int) (key, value []byte) {
	start, p := uint32(0), b.Pairs[i]
	if i > 0 {
		start = b.Pairs[i-1].End
	}
	if p.KeyEnd+1 < p.End {
		value = b.Data[p.KeyEnd+1 : p.End-1]
	}
	return b.Data[start:p.KeyEnd], value
}

// Sink takes an Emitter's batches. It may not keep them, but may replace
// Data with the memory in which it wants the next.
type Sink interface {
	Write(*Batch) error
}

// SinkFunc is a function that is a Sink.
type SinkFunc func(*Batch) error

func (f SinkFunc) Write(b *Batch) error { return f(b) }

// Emitter collects the output of a step. It copies what it is given, and is
// not safe for concurrent use.
type Emitter struct {
	batch   Batch
	layout  Layout
	sink    Sink
	records int64
	// Records of at least vetFrom bytes are looked at closely, which keeps the
	// care for large ones and checkKey to one comparison for the rest.
	vetFrom  int
	checkKey func(key []byte) error
	// err is a sink's failure, which is final, or else a rejected record.
	err      error
	failed   bool
	counters map[string]*Counter
	empty    int64
}

// NewEmitter returns an Emitter that writes to sink.
func NewEmitter(sink Sink, layout Layout) *Emitter {
	return &Emitter{sink: sink, layout: layout, vetFrom: batchBytes, counters: map[string]*Counter{}}
}

// Emit writes a record. In text output a nil value is a line with no tab.
func (e *Emitter) Emit(key, value []byte) {
	if size := len(key) + len(value); size >= e.vetFrom && !e.vet(key, size) {
		return
	}
	switch e.layout {
	case Lines:
		data := appendShort(e.batch.Data, key)
		keyEnd := len(data)
		if value != nil {
			data = append(append(data, '\t'), value...)
		}
		e.add(append(data, '\n'), keyEnd)
	case Encoded:
		data := appendShort(e.batch.Data, key)
		e.add(AppendText(data, value), len(data))
	case Numbers:
		if coef, scale, ok := parseSmall(value); ok {
			data := appendShort(e.batch.Data, key)
			e.add(AppendNumber(data, coef, scale), len(data))
		} else {
			e.emitUnusualNumber(key, value)
		}
	case KeysOnly:
		data := appendShort(e.batch.Data, key)
		e.add(append(data, tagAbsent), len(data))
	}
}

func (e *Emitter) vet(key []byte, size int) bool {
	var err error
	if size > MaxBytes {
		err = fmt.Errorf("the record with key %s is over the limit of %d MiB", Quote(key), MaxBytes>>20)
	} else if e.checkKey != nil {
		err = e.checkKey(key)
	}
	if err != nil {
		e.reject(err)
		return false
	}
	e.makeRoom(size)
	return true
}

// makeRoom keeps a large record from being held twice, as it would be if the batch grew piece by piece.
func (e *Emitter) makeRoom(size int) {
	if size >= batchBytes {
		e.batch.Data = slices.Grow(e.batch.Data, size+recordSpare)
	}
}

func (e *Emitter) emitUnusualNumber(key, value []byte) {
	if value == nil && endsInNumber.Match(key) {
		e.reject(fmt.Errorf("there is no tab before the number in %s: for another separator, use format CSV or the mapper fields with args.delimiter", Quote(key)))
	} else if len(bytes.TrimSpace(value)) == 0 {
		e.empty++
	} else if n, err := ParseNumber(value); err != nil {
		e.reject(err)
	} else {
		EmitNumber(e, key, n, 1)
	}
}

// EmitInt writes a record whose value is n, without turning n into text on its way to a reducer.
func (e *Emitter) EmitInt(key []byte, n int64) {
	if len(key) >= e.vetFrom && !e.vet(key, len(key)) {
		return
	}
	if e.layout == Lines || uint64(n) > math.MaxInt8 {
		EmitNumber(e, key, Number{Coef: n}, 1)
		return
	}
	data := appendShort(e.batch.Data, key)
	e.add(append(data, tagNumber, byte(n)), len(data))
}

// EmitNumber writes n as the outcome of combining count values.
func EmitNumber(e *Emitter, key []byte, n Number, count int64) {
	e.makeRoom(len(key))
	data := appendShort(e.batch.Data, key)
	keyEnd := len(data)
	if e.layout == Lines {
		e.add(append(n.Append(append(data, '\t')), '\n'), keyEnd)
		return
	}
	e.add(appendTotal(data, n, count), keyEnd)
}

// EmitPair writes, in the Lines layout, a record whose value is two fields.
func EmitPair(e *Emitter, key, first, second []byte) {
	if size := len(key) + len(first) + 1 + len(second); size >= e.vetFrom && !e.vet(key, size) {
		return
	}
	data := appendShort(e.batch.Data, key)
	keyEnd := len(data)
	data = append(append(data, '\t'), first...)
	e.add(append(append(append(data, '\t'), second...), '\n'), keyEnd)
}

// EmitEncoded writes a record whose value is already encoded.
func EmitEncoded(e *Emitter, key, value []byte) {
	e.makeRoom(len(key) + len(value))
	data := appendShort(e.batch.Data, key)
	e.add(append(data, value...), len(data))
}

// appendShort is append, but moves a short key as two words: the call to
// memmove would cost more than the rest of an Emit.
func appendShort(dst, key []byte) []byte {
	n := len(dst)
	if len(key) > 16 || cap(key) < 16 || cap(dst)-n < 16 {
		return append(dst, key...)
	}
	*(*[16]byte)(dst[n : n+16]) = [16]byte(key[:16])
	return dst[:n+len(key)]
}

func (e *Emitter) add(data []byte, keyEnd int) {
	e.batch.Data = data
	e.batch.Pairs = append(e.batch.Pairs, Pair{uint32(keyEnd), uint32(len(data))})
	if len(data) >= batchBytes {
		e.drain()
	}
}

func (e *Emitter) drain() {
	e.records += int64(len(e.batch.Pairs))
	if !e.failed && len(e.batch.Pairs) > 0 {
		// The spare room lets a sink read any key as whole words.
		e.batch.Data = slices.Grow(e.batch.Data, 16)
		if err := e.sink.Write(&e.batch); err != nil {
			e.err, e.failed = err, true
		}
	}
	e.batch.Data, e.batch.Pairs = e.batch.Data[:0], e.batch.Pairs[:0]
}

func (e *Emitter) reject(cause error) {
	if e.err == nil {
		e.err = &Rejected{cause}
	}
}

// Rejected is the cause for which one record is bad. Whoever knows the
// record's place adds that, and decides whether the job may go on without it.
type Rejected struct{ Cause error }

func (r *Rejected) Error() string { return r.Cause.Error() }
func (r *Rejected) Unwrap() error { return r.Cause }

// The driver's operations are functions, not methods, to keep them out of the
// SDK, which exports Emitter.

// Check returns the error of e's sink, or else, once, a *Rejected for the first
// record that e dropped since the last call. It is cheap enough for every record.
func Check(e *Emitter) error {
	err := e.err
	if err != nil && !e.failed {
		e.err = nil
	}
	return err
}

// Flush hands the last records to the sink and returns what Check would.
func Flush(e *Emitter) error {
	e.drain()
	return Check(e)
}

// CheckKeys makes e reject the records whose key fails check.
func CheckKeys(e *Emitter, check func(key []byte) error) { e.vetFrom, e.checkKey = 0, check }

// Emitted returns the number of records written so far.
func Emitted(e *Emitter) int64 { return e.records + int64(len(e.batch.Pairs)) }

// WantsNumbers reports whether e parses every value as a number.
func WantsNumbers(e *Emitter) bool { return e.layout == Numbers }

// Counter is a named total, summed over the job's tasks.
type Counter struct{ n int64 }

// Add adds n to the counter.
func (c *Counter) Add(n int64) { c.n += n }

// Counter returns the counter of that name. Keep it to save the look-up.
func (e *Emitter) Counter(name string) *Counter {
	c := e.counters[name]
	if c == nil {
		c = new(Counter)
		if len(e.counters) >= job.MaxUserCounters {
			e.err, e.failed = job.Fatalf("TooManyCounters", "counter %s is past the limit of %d counters", Quote([]byte(name)), job.MaxUserCounters), true
			return c
		}
		e.counters[name] = c
	}
	return c
}

// AddCounters adds e's counters to totals.
func AddCounters(e *Emitter, totals job.Counters) {
	for name, c := range e.counters {
		totals[name] += c.n
	}
	if e.empty > 0 {
		totals[job.EmptyValuesSkipped] += e.empty
	}
}
