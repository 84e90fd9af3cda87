package cut

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
	"github.com/evenfold/evenfold/internal/record"
)

// Hot is one of the heaviest keys.
type Hot struct {
	Key   string
	Share float64
	Tasks int
	// Shared is the share of the map output that each of its tasks reads again, in a join.
	Shared float64
}

const (
	mostHotKeys   = 5
	leastHotShare = 0.01
)

func (c *cutter) noteHotKeys() {
	heavy := slices.DeleteFunc(slices.Clone(c.groups), func(g *group) bool {
		oneRecord := g.samples[0].Compare(g.samples[len(g.samples)-1].Position) == 0
		return float64(g.weight) < leastHotShare*float64(c.total) || oneRecord
	})
	slices.SortStableFunc(heavy, func(a, b *group) int { return cmp.Compare(b.weight, a.weight) })
	for _, g := range heavy[:min(len(heavy), mostHotKeys)] {
		_, shared := c.atoms(g)
		c.plan.Hot = append(c.plan.Hot, Hot{
			Key: record.Escape(c.label(g)), Share: float64(g.weight) / float64(c.total), Tasks: g.tasks, Shared: float64(shared) / float64(c.total),
		})
	}
}

const (
	// A job is lopsided when a task has this many times a fair share,
	lopsided = 1.5
	// unless even that task is too small for anyone to wait for.
	leastLopsidedRecords = 1000
	leastLopsidedBytes   = 1 << 20
)

// Skew reports how even the tasks turned out, once all have won.
func (p *Plan) Skew(spec *job.Spec, result Results) job.Skew {
	weigh := func(bytes, records int64) float64 { return float64(bytes + records*RecordWeight(spec)) }
	var bytes, records int64
	for _, run := range p.MapRuns {
		bytes, records = bytes+run.Bytes, records+run.Records
	}
	skew := job.Skew{MeanInputBytes: bytes / int64(p.Shares)}
	var heaviest protocol.Result
	for i, t := range p.Tasks {
		if r := result(i); t.Kind != protocol.Merge {
			skew.LargestInputBytes = max(skew.LargestInputBytes, r.InputBytes)
			if weigh(r.InputBytes, r.InputRecords) > weigh(heaviest.InputBytes, heaviest.InputRecords) {
				heaviest = r
			}
		}
	}
	for _, hot := range p.Hot {
		skew.HotKeys = append(skew.HotKeys, job.HotKey{Key: hot.Key, Percent: percent(hot.Share), Tasks: int32(hot.Tasks)})
	}
	ratio := weigh(heaviest.InputBytes, heaviest.InputRecords) / weigh(bytes, records) * float64(p.Shares)
	switch {
	case p.Shares == 1 && bytes > usualPartBytes:
		skew.Advice = "One reducer did all the reducing. Raise spec.reducers to use more slots."
	case ratio >= lopsided && (heaviest.InputRecords >= leastLopsidedRecords || heaviest.InputBytes >= leastLopsidedBytes):
		skew.Advice = fmt.Sprintf("One reducer had %.1f times a fair share of the work. %s", ratio, p.advise(spec))
	}
	return skew
}

func percent(share float64) int32 { return int32(math.Round(100 * share)) }

func (p *Plan) advise(spec *job.Spec) string {
	if len(p.Hot) == 0 {
		return "No single key is the cause. " + adviseOnStrategy(spec)
	}
	perTask := func(h Hot) float64 { return (h.Share-h.Shared)/float64(h.Tasks) + h.Shared }
	hot := slices.MaxFunc(p.Hot, func(a, b Hot) int { return cmp.Compare(perTask(a), perTask(b)) })
	if perTask(hot)*float64(p.Shares) <= 1 {
		return fmt.Sprintf(`Several keys met there; the heaviest, "%s", holds %d%% of the map output. %s`, hot.Key, percent(hot.Share), adviseOnStrategy(spec))
	}
	return fmt.Sprintf(`Key "%s" holds %d%% of the map output. %s`, hot.Key, percent(hot.Share), adviseOnKey(spec, hot))
}

func adviseOnStrategy(spec *job.Spec) string {
	if spec.Strategy() == job.Range {
		return "Raise spec.reducers, or shorten keys that agree in their first 1024 bytes."
	}
	return "Set partitioner.strategy to Range, which weighs the keys, or raise spec.reducers."
}

func adviseOnKey(spec *job.Spec, hot Hot) string {
	reducer, strategy := spec.ReduceStep(), spec.Strategy()
	mayCombine := !reducer.IsUserCode() && reducer.Builtin != "identity" && reducer.Builtin != "join"
	switch {
	case mayCombine && spec.Combiner.Builtin == "none":
		return "Remove combiner: {builtin: none}, so that its values are combined in the map tasks."
	case spec.HotKeySplit() == job.Never && (strategy == job.Hash || strategy == job.Custom):
		return "Add a combiner, or declare reducer.hotKeys and set partitioner.strategy to Range or Salted, so that it may be divided."
	case spec.HotKeySplit() == job.Never:
		return "Add a combiner, or declare reducer.hotKeys so that it may be divided."
	case strategy == job.Hash || strategy == job.Custom:
		return fmt.Sprintf("%s keeps a key on one reducer: set partitioner.strategy to Range or Salted.", strategy)
	case strategy == job.Rules:
		return "Give it a rule with more reducers, or set partitioner.strategy to Salted."
	case hot.Shared > 0:
		return "It is hot in both inputs, and each of its tasks reads the lighter one whole. More memory in reduce.resources saves reading it again."
	default:
		return "It cannot be divided further: shorten it if it is over 1024 bytes, or add a combiner."
	}
}
