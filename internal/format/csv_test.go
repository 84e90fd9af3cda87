package format

import (
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/evenfold/evenfold/internal/job"
)

func csvOf(names ...string) reading {
	return reading{input: job.Input{Format: job.CSV, CSV: new(job.CSVOptions)}, selection: Selection{Names: names, Keys: min(1, len(names))}}
}

func TestCSVAsSpreadsheetsSaveIt(t *testing.T) {
	const clean = "id,country,amount\n1,\"Korea, South\",1.50\n2,Perú,2\n"
	const semicolons = "id;country;amount\r\n1;Korea, South;1.50\r\n2;Perú;2\r\n"
	for name, text := range map[string]string{
		"clean":            clean,
		"no last newline":  strings.TrimSpace(clean),
		"CR":               strings.ReplaceAll(clean, "\n", "\r"),
		"semicolons":       semicolons,
		"tabs":             strings.ReplaceAll(semicolons, ";", "\t"),
		"pipes":            strings.ReplaceAll(semicolons, ";", "|"),
		"sep line":         "sep=^\r\n" + strings.ReplaceAll(semicolons, ";", "^"),
		"byte order mark":  utf8Mark + strings.Replace(clean, "id", `"id"`, 1),
		"UTF-16":           utf16Of(strings.ReplaceAll(semicolons, ";", "\t")),
		"case and spaces":  strings.Replace(clean, "id,country,amount", " ID , \"Country\" ,AMOUNT\u00a0", 1),
		"typed by hand":    strings.NewReplacer(", ", ", ", ",", ", ").Replace(clean),
		"title":            "Sales report\n\n" + clean,
		"padded title":     "Sales, first quarter;;\r\n;;\r\n" + semicolons,
		"title as a name":  "Country,,\n" + clean,
		"empty rows":       "\n" + strings.ReplaceAll(clean, "\n", "\n,,\n \n\n"),
		"empty columns":    strings.ReplaceAll(clean, "\n", ",,\n"),
		"trailing on rows": strings.Replace(clean, ",2\n", ",2,\n", 1),
	} {
		t.Run(name, func(t *testing.T) {
			csvOf("country", "amount").expectAtEverySplit(t, text, "Korea, South\t1.50", "Perú\t2")
			csvOf("country").expect(t, files{"/a": text}, "Korea, South", "Perú")
			csvOf("2", "3").expect(t, files{"/a": text}, "Korea, South\t1.50", "Perú\t2")
			csvOf().expect(t, files{"/a": text}, "1\tKorea, South\t1.50", "2\tPerú\t2")
		})
	}
}

func TestColumnsFollowTheFirstFile(t *testing.T) {
	input := files{"/0.gz": gzipOf("\n"), "/a": "k,v\na,1\n", "/b": "V;K\n2;b\n", "/c": "k,v\n"}
	for _, r := range []reading{csvOf("k", "v"), csvOf("1", "2"), csvOf()} {
		for r.splitSize = range 12 {
			r.expect(t, input, "a\t1", "b\t2")
		}
	}
	csvOf().expect(t, files{"/a": "k,y2020\na,1\n", "/b": "k,y2021\nb,2\n", "/c": "new,y2020,k\nx,3,c\n"}, "a\t1", "b\t2", "c\t3\tx")
	csvOf().expectFault(t, files{"/a": "k,v\na,1\n", "/b": "w,k\n2,b\n"}, "/b", `lacks the column "v"`)
}

func TestColumnNamesSettleWhichDelimiter(t *testing.T) {
	csvOf("k", "a;b").expect(t, files{"/a": "k,a;b\nx,1;2\n"}, "x\t1;2")
	csvOf("k,a", "b").expect(t, files{"/a": "k,a;b\nx,1;2\n"}, "x,1\t2")
}

func TestCSVWithoutHeader(t *testing.T) {
	r := csvOf("2", "1")
	r.input.CSV.Header = new(false)
	r.expectAtEverySplit(t, "a;1\nb;2;x\n", "1\ta", "2\tb")
	r.expectFault(t, files{"/a": "a;1,5\nb;2,5\n"}, "csv.delimiter")
	r.input.CSV.Decimal = ","
	r.expect(t, files{"/a": "a;1,5\nb;2,5\n"}, "1.5\ta", "2.5\tb")
	r.expectFault(t, files{"/a": "a,1\nb\n"}, "1 of the 2 columns")
}

func TestQuotedFieldsAreEscapedAndSurviveEveryBoundary(t *testing.T) {
	csvOf().expectAtEverySplit(t, "k,v\r\n\"a\r\nb,c\r\n\",\"say \"\"hi\"\"\"\r\n5\" nail,\"\tC:\\new\"\r\n\"\",\"\n\"\r\n",
		`a\r\nb,c\r\n`+"\t"+`say "hi"`, `5" nail`+"\t"+`\tC:\\new`, "\t"+`\n`)
}

func TestCSVFaultsNameTheirCause(t *testing.T) {
	for text, cause := range map[string]string{
		"k,v\na,\"1\nb,2\n":    "never closed",
		"k,v\na,\"1\"2\nb,1\n": "closing quote",
		"k,v\na,1,5\nb,2\n":    "csv.decimal",
		"k,v\na,1,5\nb,2,5\n":  "csv.decimal",
		"k,v\na\nb,2\n":        "1 of the 2 columns",
		"k,v\nPer\xfa,2\n":     "encoding",
		"k,value\na,1\n":       `no column "v": the header has "k", "value"`,
		"k,v,v\na,1,2\n":       "columns 2 and 3",
		"PK\x03\x04....":       "save it as CSV",
	} {
		csvOf("k", "v").expectFault(t, files{"/a": text}, cause)
	}
}

func TestDecimalMark(t *testing.T) {
	for _, c := range []struct{ decimal, text, asKey, asValue string }{
		{",", "1,5", "1.5", "1.5"},
		{",", "-1.234.567,80", "-1234567.80", "-1234567.80"},
		{",", "1\u00a0234,5", "1234.5", "1234.5"},
		{",", " 1,5 ", "1.5", "1.5"},
		{",", "1,5E+03", "1.5E+03", "1.5E+03"},
		{",", "1.234", "1.234", "1234"},
		{",", "1.000.000.000", "1.000.000.000", "1000000000"},
		{",", "192.168.100.200", "192.168.100.200", "192.168.100.200"},
		{",", "01.02.2024", "01.02.2024", "01.02.2024"},
		{",", "1,2,3", "1,2,3", "1,2,3"},
		{",", "a,b", "a,b", "a,b"},
		{".", "1,234.50", "1234.50", "1234.50"},
		{".", "1,5", "1,5", "1,5"},
		{"", "1,234", "1,234", "1,234"},
	} {
		r := csvOf("k", "v")
		r.input.CSV.Decimal = c.decimal
		r.expect(t, files{"/a": fmt.Sprintf("k;v\n%s;%[1]s\n", c.text)}, c.asKey+"\t"+c.asValue)
	}
}

// encodeTable returns rows as a file with a header, and the records that it holds.
func encodeTable(rows [][]string) (text string, records []string) {
	var file strings.Builder
	_ = csv.NewWriter(&file).WriteAll(append([][]string{{"k", "v"}}, rows...)) // a Builder takes all
	escape := strings.NewReplacer("\\", `\\`, "\t", `\t`, "\n", `\n`, "\r", `\r`)
	for _, row := range rows {
		if strings.Trim(row[0]+row[1], " \t") != "" {
			records = append(records, escape.Replace(row[0])+"\t"+escape.Replace(row[1]))
		}
	}
	return file.String(), records
}

func TestLargeCSVIsExactAtAnyBoundary(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, pieces := range [][]string{{"a", "bb"}, {"a", "\n", ",", `"`, "\r\n", " "}, {"\n"}, {`"`, "\n"}, {"x,y\n"}} {
		rows := make([][]string, 20_000)
		for i := range rows {
			rows[i] = make([]string, 2)
			for range random.IntN(12) {
				rows[i][random.IntN(2)] += pieces[random.IntN(len(pieces))]
			}
		}
		rows[10_000][1] = strings.Repeat("looks,like a row\n", 10_000)
		text, want := encodeTable(rows)
		r := csvOf()
		for _, r.splitSize = range []int{30_011, 70_001} {
			r.expect(t, files{"/a": text}, want...)
		}
	}
}

func TestHugeQuotedFieldOnABoundary(t *testing.T) {
	r := csvOf()
	r.splitSize = trustedLookBack + 1<<20
	for _, line := range []string{"a line of prose\n", "no line break..."} {
		text, want := encodeTable([][]string{{"a", strings.Repeat(line, 6<<20/len(line))}, {"b", "c"}})
		r.expect(t, files{"/a": text}, want...)
	}
	// Nothing near the boundary tells these lines from rows. That is refused, never misread.
	text, _ := encodeTable([][]string{{"a", strings.Repeat("looks,like a row\n", 6<<20/17)}})
	r.expectFault(t, files{"/a": text}, "/a, offset 4", "splitSize")
}

// FuzzCSV reads what encoding/csv wrote, and then any bytes, whole and split.
func FuzzCSV(f *testing.F) {
	f.Add("a\x00b\n\x00\"c\"\x00d,e", uint8(3))
	f.Add(`""0,;`, uint8(0))
	f.Add("Title\n\nk;v\n\"a\nb\";1.234,5\n", uint8(5))
	f.Fuzz(func(t *testing.T, text string, splitSize uint8) {
		r := csvOf()
		r.input.CSV.Decimal = ","
		whole, wholeErr := r.from(t.Context(), memory{files: files{"/a": text}})
		r.splitSize = int(splitSize)
		split, splitErr := r.from(t.Context(), memory{files: files{"/a": text}})
		if !slices.Equal(whole.records, split.records) || fmt.Sprint(wholeErr) != fmt.Sprint(splitErr) {
			t.Fatalf("whole: %q, %v; split: %q, %v", whole.records, wholeErr, split.records, splitErr)
		}
		if cells := strings.Split(text, "\x00"); utf8.ValidString(text) {
			file, want := encodeTable(slices.Collect(slices.Chunk(cells[:len(cells)&^1], 2)))
			r.input.CSV = &job.CSVOptions{Delimiter: ","}
			r.expect(t, files{"/a": file}, want...)
		}
	})
}
