package format

import (
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
	"github.com/evenfold/evenfold/internal/record"
	"github.com/evenfold/evenfold/internal/store/storetest"
)

func utf16Of(text string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func gzipOf(text string) string { return compressWith(gzip.NewWriter, text) }

func zstdOf(text string) string {
	return compressWith(func(w io.Writer) *zstd.Encoder { e, _ := zstd.NewWriter(w); return e }, text)
}

// bzip2OfOne is "one\n" from the bzip2 tool; Go has no encoder.
const bzip2OfOne = "\x42\x5a\x68\x39\x31\x41\x59\x26\x53\x59\x78\x13\xc0\x82\x00\x00\x01\xc1\x00\x00\x10\x02\x01\xa0\x00\x21\x9a\x68\x33\x4d\x0c\xbc\x5d\xc9\x14\xe1\x42\x41\xe0\x4f\x02\x08"

func TestEachLineIsReadOnceWhereverTheBoundary(t *testing.T) {
	for name, c := range map[string]struct {
		delimiter, text string
		want            []string
	}{
		"CRLF":              {"", "a\r\nbb\r\n\r\nccc\r\n", []string{"a", "bb", "", "ccc"}},
		"mixed ends":        {"", "a\rb\n\rc\r\r\nd", []string{"a", "b", "", "c", "", "d"}},
		"byte order mark":   {"", utf8Mark + "a\n" + utf8Mark + "b\n", []string{"a", utf8Mark + "b"}},
		"only a mark":       {"", utf8Mark, nil},
		"UTF-16":            {"", utf16Of("é\r\n\u0a0a\r\n"), []string{"é", "\u0a0a"}},
		"a line over many":  {"", "a\n" + strings.Repeat("x", 50) + "\nb", []string{"a", strings.Repeat("x", 50), "b"}},
		"LF keeps CR":       {"\n", "a\r\nb\r\n", []string{"a\r", "b\r"}},
		"long delimiter":    {"</p>", "a\n</p></p><</p>b</", []string{"a\n", "", "<", "b</"}},
		"overlapping marks": {"||", "a|||b||||c", []string{"a", "|b", "", "c"}},
	} {
		t.Run(name, func(t *testing.T) {
			reading{input: job.Input{Delimiter: c.delimiter}}.expectAtEverySplit(t, c.text, c.want...)
		})
	}
}

func TestLinesAtTheEdgeOfTheWindow(t *testing.T) {
	for _, end := range []string{"\r\n", "\r", "<br>"} {
		r := reading{}
		if end == "<br>" {
			r.input.Delimiter = end
		}
		for length := windowBytes - 8; length < windowBytes+4; length++ {
			long := strings.Repeat("x", length)
			for _, r.splitSize = range []int{0, 5000, windowBytes} {
				r.expect(t, files{"/a": long + end + long + long + end + "z"}, long, long+long, "z")
			}
		}
	}
}

func FuzzLines(f *testing.F) {
	f.Add("one\r\ntwo\r\rthree\n", "", uint8(3))
	f.Add("a--b---c", "-b", uint8(1))
	f.Fuzz(func(t *testing.T, text, delimiter string, splitSize uint8) {
		if e, mark, err := sniff([]byte(text), ""); e != nil || mark > 0 || err != nil || len(delimiter) > 256 {
			t.Skip()
		}
		want := strings.Split(text, delimiter)
		if delimiter == "" {
			want = regexp.MustCompile("\r\n|\r|\n").Split(text, -1)
		}
		if want[len(want)-1] == "" {
			want = want[:len(want)-1]
		}
		reading{input: job.Input{Delimiter: delimiter}, splitSize: int(splitSize)}.expect(t, files{"/a": text}, want...)
	})
}

type lengths []int

func (l *lengths) Take(b *Batch) error {
	for _, r := range b.Records {
		*l = append(*l, int(r.End-r.Start))
	}
	return nil
}

func (*lengths) Bad(_ int64, cause error) error { return cause }

func TestRecordSizeLimit(t *testing.T) {
	text := "a\n" + strings.Repeat("x", record.MaxBytes+1)
	r := Reader{Meter: new(protocol.Meter)}
	read := func(format, content string) (got lengths, err error) {
		r.Store, r.Input = memory{files: files{"/a": content}}, &job.Input{Format: format}
		size := int64(len(content))
		err = r.Read(t.Context(), &Object{Extent: protocol.Extent{URI: "/a", Size: size, Length: size}}, &got)
		return got, err
	}
	for format, place := range map[string]string{job.Text: "/a, line 2, offset 2", job.CSV: "/a, line 2, offset 2", job.WholeFile: "/a, offset 0"} {
		longest := text[:len(text)-1]
		if format == job.WholeFile {
			longest = text[:record.MaxBytes]
		}
		if got, err := read(format, longest); err != nil || slices.Max(got) != record.MaxBytes {
			t.Errorf("%s: the longest record gives %v, %v", format, got, err)
		}
		_, err := read(format, text)
		if _, fatal := errors.AsType[*job.Fatal](err); !fatal || !strings.Contains(err.Error(), place+": the record is over the limit of 128 MiB") {
			t.Errorf("%s: a longer record gives %v", format, err)
		}
	}
}

func TestEncodings(t *testing.T) {
	reading{input: job.Input{Encoding: "windows-1252"}}.expectAtEverySplit(t, "caf\xe9\n\x80\n", "café", "€")
	reading{input: job.Input{Encoding: "Shift_JIS"}}.expectAtEverySplit(t, "\x93\xfa\x96\x7b\n", "日本")
	reading{input: job.Input{Encoding: "UTF-16BE"}}.expectAtEverySplit(t, "\x00a\x00\n\x00b", "a", "b")
	reading{input: job.Input{Encoding: "latin1"}}.expectAtEverySplit(t, utf8Mark+"é\nb\n", "é", "b")
	reading{}.expect(t, files{"/a.gz": gzipOf(utf16Of("é\n")), "/b": "\xff\x00raw"}, "é", "\xff\x00raw")
	reading{}.expectFault(t, files{"/a": utf16Of("no mark")[2:]}, "/a", "UTF-16LE")
}

func TestCompressedInput(t *testing.T) {
	reading{splitSize: 5}.expect(t, files{
		"/a.gz":  gzipOf("1\n2") + gzipOf("") + gzipOf("2\n3"),
		"/b.gz":  "",
		"/c.GZ":  gzipOf("4\n"),
		"/d.zst": zstdOf("5\n") + zstdOf("6\n"),
		"/e.zst": zstdOf("7\n"),
		"/f.bz2": bzip2OfOne + bzip2OfOne,
	}, "1", "22", "3", "4", "5", "6", "7", "one", "one")
}

func TestDamagedCompressedInputIsNamed(t *testing.T) {
	for uri, whole := range map[string]string{"/a.gz": gzipOf("one\n"), "/a.zst": zstdOf("one\n"), "/a.bz2": bzip2OfOne} {
		for length := 1; length < len(whole); length++ {
			reading{}.expectFault(t, files{uri: whole[:length]}, uri+" is truncated")
			reading{}.expectFault(t, files{uri: whole + whole[:length]}, uri+" is truncated")
		}
		reading{}.expectFault(t, files{uri: "this is plain text\n"}, uri, "not compressed as its name says")
		reading{}.expectFault(t, files{"/a.txt": whole}, "/a.txt", "its name must end in "+uri[2:])
	}
}

func TestStoreFaultIsNeitherAnEndNorBlamedOnTheFile(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var large strings.Builder
	for large.Len() < 3*smallObject {
		fmt.Fprintln(&large, random.Uint64())
	}
	input := files{"/a": "1\n2\n3\n", "/b.gz": gzipOf("4\n"), "/c.gz": gzipOf(large.String())}
	swallow := func(_ string, content io.Reader, emit func([]byte) error) error {
		for lines := bufio.NewScanner(content); lines.Scan(); {
			_ = emit(lines.Bytes())
		}
		return nil
	}
	for _, r := range []reading{{splitSize: 4}, {input: job.Input{Format: job.Custom}, custom: swallow}} {
		for _, remote := range []bool{false, true} {
			for n := 0; ; n++ {
				st := &storetest.Faulty{Store: memory{files: input, remote: remote}, Before: storetest.FailCall(n)}
				got, err := r.from(t.Context(), st)
				if st.Calls() <= n {
					if want := 4 + strings.Count(large.String(), "\n"); err != nil || len(got.records) != want {
						t.Errorf("with no fault: %d records of %d, %v", len(got.records), want, err)
					}
					break
				}
				if _, fatal := errors.AsType[*job.Fatal](err); fatal || !errors.Is(err, storetest.ErrInjected) {
					t.Errorf("failing call %d gives %v", n, err)
				}
			}
		}
	}
}

func TestFixedLength(t *testing.T) {
	r := reading{input: job.Input{Format: job.FixedLength, FixedLength: &job.FixedLengthSize{RecordBytes: 4}}}
	r.expectAtEverySplit(t, "\xff\xfe\r\n\n\n\n\nabcd", "\xff\xfe\r\n", "\n\n\n\n", "abcd")
	r.expectAtEverySplit(t, "abcdef", "abcd", "bad: the last record has 2 of the 4 bytes that fixedLength.recordBytes asks for")
	r.expect(t, files{"/a.gz": gzipOf("abcdefgh")}, "abcd", "efgh")
}

func TestWholeFile(t *testing.T) {
	reading{input: job.Input{Format: job.WholeFile}, splitSize: 2}.expect(t,
		files{"/a": "\xff\xfe\r\nb\n", "/b": "", "/c.gz": gzipOf("c\n"), "/d.gz": ""}, "\xff\xfe\r\nb\n", "", "c\n", "")
}
