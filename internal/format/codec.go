package format

import (
	"bufio"
	"compress/bzip2"
	"errors"
	"io"
	"path"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/evenfold/evenfold/internal/job"
)

// maxZstdWindow is the zstd tool's own default limit.
const maxZstdWindow = 128 << 20

// decompressors keeps a task's decoders, which cost more to make than a small file does to read.
type decompressors struct {
	buffered *bufio.Reader
	gzip     gzip.Reader
	zstd     *zstd.Decoder
}

type codec func(*decompressors) (io.Reader, error)

var codecs = map[string]codec{
	".gz":   (*decompressors).openGzip,
	".gzip": (*decompressors).openGzip,
	".zst":  (*decompressors).openZstd,
	".zstd": (*decompressors).openZstd,
	".bz2":  (*decompressors).openBzip2,
}

// codecOf returns nil for a name that is not that of a compressed file.
func codecOf(uri string) codec { return codecs[strings.ToLower(path.Ext(uri))] }

func (d *decompressors) open(c codec, stored *ranges) (io.Reader, error) {
	if d.buffered == nil {
		d.buffered = bufio.NewReaderSize(nil, windowBytes)
	}
	d.buffered.Reset(stored)
	plain, err := c(d)
	if err != nil {
		return nil, blame(stored, err)
	}
	return decompressed{plain, stored}, nil
}

func (d *decompressors) openGzip() (io.Reader, error) { return &d.gzip, d.gzip.Reset(d.buffered) }

func (d *decompressors) openBzip2() (io.Reader, error) { return bzip2.NewReader(d.buffered), nil }

func (d *decompressors) openZstd() (_ io.Reader, err error) {
	if d.zstd != nil {
		return d.zstd, d.zstd.Reset(d.buffered)
	}
	// With a concurrency of 1 the decoder starts no goroutine, so it needs no Close.
	d.zstd, err = zstd.NewReader(d.buffered, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
	return d.zstd, err
}

type decompressed struct {
	plain  io.Reader
	stored *ranges
}

func (d decompressed) Read(p []byte) (int, error) {
	n, err := d.plain.Read(p)
	if err != nil && (!errors.Is(err, io.EOF) || d.stored.err != nil) {
		err = blame(d.stored, err)
	}
	return n, err
}

// blame tells a failure of the store, which a retry may cure, from a damaged file.
func blame(stored *ranges, err error) error {
	switch {
	case stored.err != nil:
		return stored.err
	case errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF):
		return job.Fatalf(BadInput, "%s is truncated: its compressed data ends early", stored.object.URI)
	}
	return job.Fatalf(BadInput, "%s is damaged, or not compressed as its name says: %v", stored.object.URI, err)
}
