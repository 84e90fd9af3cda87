package reducers

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/evenfold/evenfold/internal/record"
)

const maxTopLimit = 1_000_000

type ranked struct {
	key []byte
	sum record.Number
}

// byRank puts larger sums first, and equal ones in the order of their keys.
func byRank(a, b ranked) int {
	return cmp.Or(b.sum.CompareValue(a.sum), bytes.Compare(a.key, b.key))
}

func top(limitArg string) (record.Pass, error) {
	limit, err := strconv.Atoi(cmp.Or(limitArg, "10"))
	if err != nil || limit < 1 || limit > maxTopLimit {
		return nil, fmt.Errorf("args.limit: %q is not a number from 1 to %d", limitArg, maxTopLimit)
	}
	return func(in *record.Groups, out *record.Emitter) error {
		// Once best has been cut, its last place sets the bar for joining it.
		var best []ranked
		hasBar := false
		cut := func() {
			slices.SortFunc(best, byRank)
			best = best[:min(len(best), limit)]
		}
		err := record.Reducer(func(g *record.Group, _ *record.Emitter) error {
			t := record.Total{Op: record.Sum}
			err := t.AddGroup(g)
			if !hasBar || byRank(ranked{g.Key(), t.Number}, best[limit-1]) < 0 {
				best = append(best, ranked{bytes.Clone(g.Key()), t.Number})
			}
			if len(best) == 2*limit {
				cut()
				hasBar = true
			}
			return err
		}).Pass(in, out)
		cut()
		for _, r := range best {
			record.EmitNumber(out, r.key, r.sum, 1)
		}
		return err
	}, nil
}
