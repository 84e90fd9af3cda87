package local

import (
	"os/exec"
	"strings"
	"testing"
)

// TestGoSourceAgainstCoreutils counts the words and sorts the lines of Go's own source.
func TestGoSourceAgainstCoreutils(t *testing.T) {
	w := newWorkspace(t)
	root, err := exec.Command("go", "env", "GOROOT").Output()
	must(t, err)
	w.env = append(w.env, "SRC="+strings.TrimSpace(string(root))+"/src")
	w.job("count", countWords+"reducers: 3")
	w.job("sort", "splitSize: 8Mi\nreducers: 5")
	// The reference reads text as the docs say: hidden names are passed over,
	// a byte order mark is dropped, and CRLF, CR or the file's end ends a line.
	w.sh(`
		find -L "$SRC/" -name '[._]*' -prune -o -type f -name '*.go' -print0 | sort -z |
			xargs -0 awk 'FNR == 1 { sub(/^\357\273\277/, "") } { sub(/\r$/, ""); print }' | tr '\r' '\n' >lines
		test "$(wc -l <lines)" -gt 1000000

		evenfold run count.yaml --input "$SRC/**/*.go" --output counts
		tr -s '[:space:]' '\n' <lines | grep -av '^$' | sort | uniq -c | awk '{ print $2 "\t" $1 }' | cmp - <(cat counts/part-*)

		evenfold run sort.yaml --input "$SRC/**/*.go" --output sorted
		sort --stable -t "$(printf '\t')" -k1,1 lines | cmp - <(cat sorted/part-*)`)
	w.wantOutput("ls -A counts", "_HISTORY\n_OWNER\n_SUCCESS\npart-00000\npart-00001\npart-00002\n")
}
