// Command inverted-index lists, for each word, the documents that hold it and how often.
package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path"
	"strconv"
	"unicode"

	"github.com/evenfold/evenfold/mr"
)

var funcs = mr.Funcs{
	MapperSetups: map[string]mr.MapperSetup{"postings": postings},
	Reducers:     map[string]mr.Reducer{"list": list},
}

func main() { mr.Main(funcs) }

// postings emits each word with the name of its document.
// It leaves out words of fewer than args.shortest bytes.
func postings(task *mr.Task) (mr.Mapper, error) {
	shortest, err := strconv.Atoi(cmp.Or(task.Arg("shortest"), "1"))
	if err != nil || shortest < 1 {
		return nil, errors.New("args.shortest must be a number from 1")
	}
	return func(line []byte, out *mr.Emitter) error {
		document := []byte(path.Base(task.URI()))
		for word := range mr.Words(bytes.ToLower(line)) {
			if word = bytes.TrimFunc(word, unicode.IsPunct); len(word) >= shortest {
				out.Emit(word, document)
			}
		}
		return nil
	}, nil
}

// list counts runs of one name: values come in input order, so a document's are together.
func list(g *mr.Group, out *mr.Emitter) error {
	var entries, document []byte
	count := 0
	for name := range g.Values() {
		if count > 0 && !bytes.Equal(name, document) {
			entries, count = fmt.Appendf(entries, "%s:%d ", document, count), 0
		}
		document, count = append(document[:0], name...), count+1
	}
	out.Emit(g.Key(), fmt.Appendf(entries, "%s:%d", document, count))
	return nil
}
