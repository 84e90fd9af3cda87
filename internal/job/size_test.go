package job_test

import (
	"encoding/json"
	"testing"

	"github.com/evenfold/evenfold/internal/job"
)

func TestSizeFromJSON(t *testing.T) {
	for text, want := range map[string]job.Size{
		`4096`: 4096, `"4096"`: 4096, `"64Mi"`: 64 << 20, `"1.5Gi"`: 3 << 29, `"100M"`: 1e8, `"2k"`: 2000, `null`: 0,
	} {
		var got job.Size
		if err := json.Unmarshal([]byte(text), &got); err != nil || got != want {
			t.Errorf("%s gave %d, %v; want %d", text, got, err, want)
		}
	}
	for _, text := range []string{`""`, `"64MB"`, `"64m"`, `"-1Mi"`, `"Mi"`, `1.5`, `true`, `"99999999Ti"`} {
		var got job.Size
		if err := json.Unmarshal([]byte(text), &got); err == nil {
			t.Errorf("%s gave %d, want an error", text, got)
		}
	}
}
