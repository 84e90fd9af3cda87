package format

// Fields of CSV and JSON travel as tab-separated lines, in which these bytes
// are written as a backslash and a letter.
var (
	escapes   = [256]byte{'\t': 't', '\n': 'n', '\r': 'r', '\\': '\\'}
	unescapes = [256]byte{'t': '\t', 'n': '\n', 'r': '\r', '\\': '\\'}
)

func appendEscaped(dst, field []byte) []byte {
	for _, b := range field {
		if letter := escapes[b]; letter != 0 {
			dst, b = append(dst, '\\'), letter
		}
		dst = append(dst, b)
	}
	return dst
}

// AppendUnescaped appends a field of a CSV or JSON record as it was in its file.
func AppendUnescaped(dst, field []byte) []byte {
	for i := 0; i < len(field); i++ {
		b := field[i]
		if b == '\\' && i+1 < len(field) && unescapes[field[i+1]] != 0 {
			b = unescapes[field[i+1]]
			i++
		}
		dst = append(dst, b)
	}
	return dst
}
