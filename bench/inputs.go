package main

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// generator writes one input from a seeded source.
type generator struct {
	*rand.Rand
	dir  string
	size int
}

// lineMaker appends one line, without its end.
type lineMaker func(line []byte) []byte

// layout says how lines are put in files.
type layout struct {
	files          int
	header, suffix string
}

var plain = layout{files: 8, suffix: ".txt"}

var inputs = map[string]func(generator) error{
	"words": func(g generator) error { return g.write(plain, g.sentences()) },
	"words-gzip": func(g generator) error {
		return g.write(layout{files: 8, suffix: ".txt.gz"}, g.sentences())
	},
	"words-small-files": func(g generator) error {
		return g.write(layout{files: g.size / 10_000, suffix: ".txt"}, g.sentences())
	},
	"words-tiny": func(g generator) error {
		g.size = 10_000
		return g.write(layout{files: 1, suffix: ".txt"}, g.sentences())
	},
	"prose": generator.prose,
	"lines": func(g generator) error { return g.write(plain, func(b []byte) []byte { return g.letters(b, 99) }) },
	"pairs": func(g generator) error {
		return g.write(plain, func(b []byte) []byte { return g.letters(append(g.letters(b, 10), '\t'), 88) })
	},
	"lines-sorted": func(g generator) error {
		next := 0
		return g.write(plain, func(b []byte) []byte {
			next += 1 + g.IntN(1000)
			return g.letters(fmt.Appendf(b, "%015d", next), 84)
		})
	},
	"lines-tiny": func(g generator) error {
		return g.write(plain, func(b []byte) []byte { return g.letters(b, 1+g.IntN(8)) })
	},
	"lines-huge": func(g generator) error {
		return g.write(plain, func(b []byte) []byte { return g.letters(b, 1+g.IntN(min(8<<20, g.size/32))) })
	},
	// About four rows have each key.
	"numbers": func(g generator) error {
		return g.write(plain, func(b []byte) []byte { return fmt.Appendf(b, "user-%d\t%d", g.IntN(g.size/80), g.IntN(1e6)) })
	},
	"urls": func(g generator) error {
		return g.write(plain, func(b []byte) []byte { return fmt.Appendf(appendURL(b, g.IntN(g.size/400)), "\t%d", g.IntN(1e5)) })
	},
	"events": func(g generator) error {
		var clock uint32
		return g.write(plain, func(b []byte) []byte {
			clock += 2654435761 // It is odd, so no time comes twice and the order is unique.
			return g.letters(fmt.Appendf(b, "user-%d\t%d\t", g.IntN(g.size/1000), clock), 30)
		})
	},
	"facts-and-dims": generator.factsAndDims,
	"orders":         generator.orders,
	"requests":       generator.requests,
}

// input returns the folder of an input, which it writes unless it is there.
func (s *settings) input(name string) (string, error) {
	dir := filepath.Join(s.dir, fmt.Sprintf("%s-%dMB-seed%d", name, s.megabytes, s.seed))
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		return dir, err
	}
	g := generator{rand.New(rand.NewPCG(s.seed, 0)), dir + ".partial", s.megabytes * 1e6}
	if err := inputs[name](g); err != nil {
		return "", fmt.Errorf("writing %s: %w", g.dir, err)
	}
	return dir, os.Rename(g.dir, dir)
}

func (g generator) letters(b []byte, n int) []byte {
	for range n {
		b = append(b, 'a'+byte(g.IntN(26)))
	}
	return b
}

// sentences draws from a million words by Zipf's law. Frequent words are short.
func (g generator) sentences() lineMaker {
	words := make([][]byte, 1e6)
	for rank := range words {
		digits := len(strconv.Itoa(rank))
		words[rank] = g.letters(nil, 1+digits/2+g.IntN(2*digits))
	}
	zipf := rand.NewZipf(g.Rand, 1.15, 2.7, uint64(len(words)-1))
	return func(b []byte) []byte {
		for range 4 + g.IntN(16) {
			b = append(append(b, words[zipf.Uint64()]...), ' ')
		}
		return b[:len(b)-1]
	}
}

// prose draws lines of English from the comments of Go's own source.
func (g generator) prose() error {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return err
	}
	var lines []string
	source := os.DirFS(strings.TrimSpace(string(root)) + "/src")
	err = fs.WalkDir(source, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !strings.HasSuffix(path, ".go") || strings.Contains(path, "testdata") {
			return err
		}
		text, err := fs.ReadFile(source, path)
		for line := range bytes.Lines(text) {
			if comment, isComment := bytes.CutPrefix(bytes.TrimSpace(line), []byte("// ")); isComment {
				lines = append(lines, string(bytes.Join(bytes.Fields(comment), []byte(" "))))
			}
		}
		return err
	})
	if err != nil {
		return err
	}
	return g.write(plain, func(b []byte) []byte { return append(b, lines[g.IntN(len(lines))]...) })
}

func appendURL(b []byte, page int) []byte {
	sections := [...]string{"electronics", "garden", "kitchen", "outdoors", "toys"}
	return fmt.Appendf(b, "https://shop.example.com/catalog/products/%s/item-%d/reviews?page=%d", sections[page%5], page/20, page/5%4)
}

// factsAndDims writes the two sides of a join. One key holds 40% of the facts.
func (g generator) factsAndDims() error {
	facts, dims := generator{g.Rand, g.dir + "/facts", g.size * 9 / 10}, generator{g.Rand, g.dir + "/dims", g.size / 10}
	next := -1
	return errors.Join(
		facts.write(plain, func(b []byte) []byte {
			key := 0
			if g.IntN(10) >= 4 {
				key = g.IntN(g.size / 400)
			}
			return g.letters(fmt.Appendf(b, "item-%d\t", key), 40)
		}),
		dims.write(plain, func(b []byte) []byte {
			next++
			return g.letters(fmt.Appendf(b, "item-%d\t", next), 27)
		}))
}

func (g generator) orders() error {
	id := 0
	return g.write(layout{8, "id,date,customer,note,country,amount\n", ".csv"}, func(b []byte) []byte {
		id++
		b = fmt.Appendf(b, "%d,2026-%02d-%02d,", id, 1+g.IntN(12), 1+g.IntN(28))
		b = append(g.letters(b, 5+g.IntN(10)), ',')
		if g.IntN(5) == 0 {
			b = append(g.letters(append(b, `"ring twice, ask for ""`...), 6), `"""`...)
		}
		return fmt.Appendf(g.letters(append(b, ','), 2), ",%d.%02d", g.IntN(1000), g.IntN(100))
	})
}

func (g generator) requests() error {
	return g.write(layout{files: 8, suffix: ".jsonl"}, func(b []byte) []byte {
		b = fmt.Appendf(b, `{"time":%d,"user":{"id":%d,"tags":["web","returning"]},"url":"`, 1.8e9+g.IntN(1e7), g.IntN(1e6))
		return fmt.Appendf(appendURL(b, g.IntN(1e5)), `","status":200,"bytes":%d}`, g.IntN(1e5))
	})
}

func (g generator) write(l layout, next lineMaker) error {
	if err := os.MkdirAll(g.dir, 0o777); err != nil {
		return err
	}
	var line []byte
	buffered := bufio.NewWriterSize(nil, 1<<20)
	for i := range l.files {
		file, err := os.Create(filepath.Join(g.dir, fmt.Sprint("data-", i, l.suffix)))
		if err != nil {
			return err
		}
		var sink io.Writer = file
		finish := file.Close
		if strings.HasSuffix(l.suffix, ".gz") {
			zipped := gzip.NewWriter(file)
			sink, finish = zipped, func() error { return errors.Join(zipped.Close(), file.Close()) }
		}
		buffered.Reset(sink)
		_, _ = buffered.WriteString(l.header) // Flush reports every error.
		for written := 0; written < g.size/l.files; written += len(line) {
			line = append(next(line[:0]), '\n')
			_, _ = buffered.Write(line)
		}
		if err := errors.Join(buffered.Flush(), finish()); err != nil {
			return err
		}
	}
	return nil
}
