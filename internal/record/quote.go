package record

import "strconv"

// Escape returns users' bytes as printable text of a readable length.
func Escape(text []byte) string {
	const readable = 60
	quoted := strconv.Quote(string(text[:min(len(text), readable)]))
	if len(text) > readable {
		return quoted[1:len(quoted)-1] + "..."
	}
	return quoted[1 : len(quoted)-1]
}

// Quote is Escape within quotation marks, for messages.
func Quote(text []byte) string { return `"` + Escape(text) + `"` }
