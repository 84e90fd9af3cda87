package format

import (
	"bufio"
	"compress/bzip2"
	"io"
	"path"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// decompressors keeps a task's decoders, which cost more to make than a small file does to read.
type decompressors struct {
	buffered *bufio.Reader
	gzip     gzip.Reader
	zstd     *zstd.Decoder
}

// maxZstdWindow is the zstd tool's own default limit.
const maxZstdWindow = 128 << 20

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

func (d *decompressors) open(c codec, compressed io.Reader) (io.Reader, error) {
	if d.buffered == nil {
		d.buffered = bufio.NewReaderSize(nil, windowBytes)
	}
	d.buffered.Reset(compressed)
	return c(d)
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
