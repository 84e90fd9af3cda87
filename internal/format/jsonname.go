package format

import (
	"bytes"
	"encoding/binary"

	"github.com/evenfold/evenfold/internal/record"
)

// maxKnownName bounds the memory that names take.
const maxKnownName = 128

// jsonName is a member's name that has been checked and looked up.
type jsonName struct {
	// text runs from the opening quote to the colon. Its first 16 bytes are also in words, under masks.
	text          []byte
	words, masks  [2]uint64
	parent, child *jsonPath
	hash          uint8
}

func (n *jsonName) setText(text []byte) {
	n.text = append(n.text[:0], text...)
	for i := range n.words {
		part := text[min(8*i, len(text)):]
		n.words[i], n.masks[i] = record.Load8(part), 1<<(8*len(part))-1
	}
}

// isAt compares a short name as two words, since a call would cost more.
func (n *jsonName) isAt(line []byte, at int) bool {
	if uint(len(n.text)-1) >= 16 || len(line)-at < len(n.text) || cap(line)-at < 16 {
		return len(n.text) > 0 && bytes.HasPrefix(line[at:], n.text)
	}
	head := (*[16]byte)(line[at : at+16])
	return (binary.LittleEndian.Uint64(head[:])^n.words[0])&n.masks[0]|(binary.LittleEndian.Uint64(head[8:])^n.words[1])&n.masks[1] == 0
}
