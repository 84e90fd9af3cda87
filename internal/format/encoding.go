package format

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// lookUpEncoding returns nil for UTF-8, which needs no decoding.
func lookUpEncoding(name string) (encoding.Encoding, error) {
	if name == "" {
		return nil, nil
	}
	e, err := htmlindex.Get(name)
	if err != nil || e == encoding.Replacement {
		return nil, fmt.Errorf("%q is not a known encoding, such as UTF-8, UTF-16LE, windows-1252 or Shift_JIS", name)
	}
	if e == unicode.UTF8 {
		return nil, nil
	}
	return e, nil
}

func isUTF8(name string) bool {
	e, err := lookUpEncoding(name)
	return e == nil && err == nil
}

const utf8Mark = "\xef\xbb\xbf"

// headBytes is enough of a file to hold any mark or signature below.
const headBytes = 8

var byteOrderMarks = []struct {
	mark     string
	encoding encoding.Encoding
}{
	{utf8Mark, nil},
	{"\xff\xfe\x00\x00", utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)},
	{"\x00\x00\xfe\xff", utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)},
	{"\xff\xfe", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)},
	{"\xfe\xff", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)},
}

var signatures = []struct{ start, cause string }{
	{"\x1f\x8b\x08", "it is compressed with gzip, so its name must end in .gz"},
	{"\x28\xb5\x2f\xfd", "it is compressed with zstd, so its name must end in .zst"},
	{"BZh91AY&", "it is compressed with bzip2, so its name must end in .bz2"},
	{"\xfd7zXZ\x00", "it is compressed with xz, and only gzip, zstd and bzip2 are read"},
	{"PK\x03\x04", "it is a zip archive or a workbook: unpack it, or save it as CSV"},
	{"\xd0\xcf\x11\xe0", "it is a workbook: save it as CSV"},
	{"PAR1\x15", "it is a Parquet file, not text"},
}

var unmarkedUTF16 = regexp.MustCompile(`^(([ -~]\x00){4}|(\x00[ -~]){4})`)

// sniff returns the encoding of a text file that starts with head, and the
// length of its byte order mark. A mark overrules the declared encoding.
func sniff(head []byte, declared string) (encoding.Encoding, int, error) {
	for _, m := range byteOrderMarks {
		if bytes.HasPrefix(head, []byte(m.mark)) {
			return m.encoding, len(m.mark), nil
		}
	}
	for _, s := range signatures {
		if bytes.HasPrefix(head, []byte(s.start)) {
			return nil, 0, errors.New(s.cause)
		}
	}
	if declared == "" && unmarkedUTF16.Match(head[:min(len(head), headBytes)]) {
		return nil, 0, errors.New("it looks like UTF-16 with no byte order mark: set the input's encoding to UTF-16LE or UTF-16BE")
	}
	e, err := lookUpEncoding(declared)
	return e, 0, err
}
