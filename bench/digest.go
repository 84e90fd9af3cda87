package main

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"hash/maphash"
	"path"
	"strings"

	"github.com/evenfold/evenfold/internal/store"
)

// digest stands for the lines of some files.
type digest struct {
	lines, hash uint64
	// sorted says that the lines were in byte order.
	sorted bool
}

var digestSeed = maphash.MakeSeed()

// digestOf reads the files in a folder whose names start with prefix, in the
// order of their names. The hash depends on the order of the lines only if ordered is set.
func digestOf(ctx context.Context, st store.Store, folder, prefix string, ordered bool) (digest, error) {
	objects, err := st.List(ctx, folder)
	if err != nil {
		return digest{}, err
	}
	d := digest{sorted: true}
	var previous []byte
	buffer := make([]byte, 16<<20)
	for _, obj := range objects {
		if !strings.HasPrefix(path.Base(obj.URI), prefix) {
			continue
		}
		body, err := st.Open(ctx, obj, 0, obj.Size)
		if err != nil {
			return d, err
		}
		lines := bufio.NewScanner(body)
		for lines.Buffer(buffer, len(buffer)); lines.Scan(); d.lines++ {
			if ordered {
				d.hash *= 0x9e3779b97f4a7c15
			}
			d.hash += maphash.Bytes(digestSeed, lines.Bytes())
			if d.sorted = d.sorted && bytes.Compare(previous, lines.Bytes()) <= 0; d.sorted {
				previous = append(previous[:0], lines.Bytes()...)
			}
		}
		if _ = body.Close(); lines.Err() != nil {
			return d, lines.Err()
		}
	}
	if d.lines == 0 {
		return d, fmt.Errorf("%s holds no lines", folder)
	}
	return d, nil
}

func (d digest) sameLines(other digest) bool { return d.lines == other.lines && d.hash == other.hash }
