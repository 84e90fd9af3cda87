package shuffle

import (
	"cmp"
	"flag"
	"os"
	"testing"
)

// TestMain fixes the seed. The flags -rapid.seed and -rapid.checks explore further.
func TestMain(m *testing.M) {
	if err := cmp.Or(flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}
