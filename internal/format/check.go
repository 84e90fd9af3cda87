package format

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/evenfold/evenfold/internal/job"
)

// Check finds the faults in an input, and in what is selected from it, that the schema cannot.
func Check(in *job.Input, s Selection) error {
	if _, err := lookUpEncoding(in.Encoding); err != nil {
		return fmt.Errorf("encoding: %w", err)
	}
	if in.Delimiter != "" && (in.Format == job.CSV || !isText(in)) {
		return errors.New("delimiter ends the lines of Text and JSONLines only; csv.delimiter is what separates CSV fields")
	}
	switch in.Format {
	case job.CSV:
		return checkCSV(in, s)
	case job.JSONLines:
		_, err := newJSONParser(s.Names)
		return err
	case job.FixedLength:
		if in.FixedLength == nil || in.FixedLength.RecordBytes < 1 {
			return errors.New("fixedLength.recordBytes is required")
		}
		if in.Encoding != "" {
			return errors.New("encoding: FixedLength records are bytes, and are not decoded")
		}
	}
	return nil
}

func checkCSV(in *job.Input, s Selection) error {
	if d := csvOptions(in).Delimiter; len(d) > 1 || d != "" && d[0] >= utf8.RuneSelf || strings.ContainsAny(d, "\"\r\n") {
		return fmt.Errorf("csv.delimiter: %q is not one ASCII character other than a quote or a line break", d)
	}
	for _, name := range s.Names {
		if n, err := strconv.Atoi(name); !hasHeader(in) && (err != nil || n < 1 || n > MaxColumns) {
			return fmt.Errorf("csv.header is false, so %q must be a column number from 1 to %d", name, MaxColumns)
		}
	}
	return nil
}
