// Package mr runs MapReduce jobs whose steps are written in Go.
//
// A program names its functions in [Funcs] and calls [Main]:
//
//	func main() {
//		mr.Main(mr.Funcs{Mappers: map[string]mr.Mapper{"lengths": lengths}})
//	}
//
// A manifest then uses them by name, as in "mapper: {function: lengths}", beside
// built-ins and commands. "PROGRAM run job.yaml" runs the job on this machine,
// and on a cluster the same program is the entry point of the job's image.
//
// Tasks run side by side in one process, and may be run again. Keep state in a
// function made by one of the setups of [Funcs], not in package variables.
//
// An error or a panic fails the attempt, which is retried. An error made by
// [BadRecord] is not.
package mr

import (
	"iter"
	"os"

	"github.com/evenfold/evenfold/internal/engine"
	"github.com/evenfold/evenfold/internal/format"
	"github.com/evenfold/evenfold/internal/local"
	"github.com/evenfold/evenfold/internal/record"
	"github.com/evenfold/evenfold/internal/scan"
	"github.com/evenfold/evenfold/internal/step"
)

// Funcs holds a program's functions under the names that manifests use:
//
//	Mappers       map[string]Mapper
//	Reducers      map[string]Reducer // also combiners and hotKeys.merge
//	MapperSetups  map[string]MapperSetup
//	ReducerSetups map[string]ReducerSetup
//	Partitioners  map[string]Partitioner
//	InputFormats  map[string]InputFormat
//	OutputFormats map[string]OutputFormat
type Funcs = step.Funcs

// Mapper maps one record, which is valid only until it returns:
//
//	func(record []byte, out *Emitter) error
type Mapper = step.Mapper

// Reducer reduces one key's values. As a combiner it may be called any number
// of times on any stretch of them, and should emit under the same key.
//
//	func(g *Group, out *Emitter) error
type Reducer = record.Reducer

// MapperSetup makes the mapper of one task.
type MapperSetup = func(*Task) (Mapper, error)

// ReducerSetup makes the reducer of one task, or the combiner of one buffer of map output.
type ReducerSetup = func(*Task) (Reducer, error)

// Partitioner returns the reducer of a key, from 0 to reducers-1. It serves the strategy Custom.
type Partitioner = func(key []byte, reducers int) int

// InputFormat cuts one object, decompressed, into records. It serves the input format Custom.
//
//	func(uri string, content io.Reader, emit func(record []byte) error) error
type InputFormat = format.InputFunc

// OutputFormat starts one part. It serves the output format Custom.
//
//	func(part io.Writer) RecordWriter
type OutputFormat = format.OutputFunc

// RecordWriter writes the records of one part:
//
//	Write(key, value []byte) error
//	Close() error // after the last record
type RecordWriter = format.RecordWriter

// Emitter takes the output of a step. It copies what it is given, and is not
// safe for concurrent use.
//
//	Emit(key, value []byte)       // in text, a nil value is a line with no tab
//	EmitInt(key []byte, n int64)  // n reaches the reducer without becoming text
//	Counter(name string) *Counter
type Emitter = record.Emitter

// Counter is a named total, summed over a job's tasks:
//
//	Add(n int64)
type Counter = record.Counter

// Group is one key with its values, in input order. The values stream past
// once, and each is valid only until the next.
//
//	Key() []byte
//	Values() iter.Seq[[]byte]
//	Ints() iter.Seq[int64]             // any other value fails the job
//	Records() iter.Seq2[[]byte, []byte] // with whole keys, for secondary sort
type Group = record.Group

// Task is what a setup, and the function that it makes, may know of its task.
//
//	Context() context.Context
//	Arg(name string) string           // from the step's args
//	Dir() string                      // holds the job's files
//	OnFlush(func(out *Emitter) error) // is called after the last record
//	Report(status string)             // also counts as progress
//
// A mapper can ask about its current record too:
//
//	InputName() string
//	URI() string
//	Offset() int64
//	Columns() []string // the header of a CSV input
type Task = step.Scope

// Main runs the program's command line and exits. On a cluster that is a
// worker or a tracker, and elsewhere the command "run".
func Main(funcs Funcs) {
	if args := os.Args[1:]; engine.IsPodCommand(args) {
		os.Exit(engine.Main(args, funcs))
	}
	os.Exit(local.Main(funcs))
}

// BadRecord marks an error as a fault in the data. From a mapper it skips the
// record if maxBadRecords allows. Otherwise it fails the job at once, and the
// message names the record's place.
func BadRecord(cause error) error { return &record.Rejected{Cause: cause} }

var spaces = scan.NewSet(scan.Spaces)

// Words yields the words between the ASCII white space of text, as fast as the
// built-in mapper words finds them. They are slices of text, so appending to
// one overwrites the next.
func Words(text []byte) iter.Seq[[]byte] { return spaces.Words(text) }

// Unescape appends to dst a field of a CSV record as it was in its file. A
// record's fields are separated by tabs, and within them a tab, newline,
// carriage return or backslash is written \t, \n, \r or \\.
func Unescape(dst, field []byte) []byte { return format.AppendUnescaped(dst, field) }
