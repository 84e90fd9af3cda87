package step

import (
	"encoding/binary"
	"unicode"
	"unicode/utf8"

	"github.com/evenfold/evenfold/internal/record"
)

const eachByte = 0x0101010101010101

// appendLower appends text in lower case. Unlike bytes.ToLower it allocates
// nothing, and keeps bytes that are not UTF-8, so that their words stay distinct.
func appendLower(dst, text []byte) []byte {
	for len(text) > 0 {
		n := min(8, len(text))
		if ascii := record.Load8(text) & (1<<uint(8*n) - 1); ascii&(0x80*eachByte) == 0 {
			upper := (ascii + (0x80-'A')*eachByte) &^ (ascii + (0x7f-'Z')*eachByte) & (0x80 * eachByte)
			dst = binary.LittleEndian.AppendUint64(dst, ascii|upper>>2)[:len(dst)+n]
		} else if r, size := utf8.DecodeRune(text); r == utf8.RuneError {
			dst, n = append(dst, text[:size]...), size
		} else {
			dst, n = utf8.AppendRune(dst, unicode.ToLower(r)), size
		}
		text = text[n:]
	}
	return dst
}
