package protocol

import (
	"maps"
	"slices"
	"strings"

	"github.com/evenfold/evenfold/internal/job"
)

// Limits that keep a status small.
const (
	MaxFailures = 5
	MaxMessage  = 2048
	// MaxCounters leaves room for the built-in counters beside the users'.
	MaxCounters = job.MaxUserCounters + 16

	maxID      = 64
	maxName    = 256
	maxHotKeys = 5
)

// Bound cuts every list and text in p to its limit.
func Bound(p *job.Progress) {
	p.Phase = job.Phase(Shorten(string(p.Phase), maxID))
	p.Reason, p.Message = Shorten(p.Reason, maxID), Shorten(p.Message, MaxMessage)
	p.Failures = p.Failures[max(0, len(p.Failures)-MaxFailures):]
	for i := range p.Failures {
		f := &p.Failures[i]
		for _, name := range []*string{&f.Task, &f.Attempt, &f.Pod, &f.Node, &f.Reason} {
			*name = Shorten(*name, maxName)
		}
		f.Message = Shorten(f.Message, MaxMessage)
	}
	for i, name := range slices.Sorted(maps.Keys(p.Counters)) {
		if i >= MaxCounters || len(name) > maxName {
			delete(p.Counters, name)
		}
	}
	if skew := p.Skew; skew != nil {
		skew.Advice = Shorten(skew.Advice, MaxMessage)
		skew.HotKeys = skew.HotKeys[:min(len(skew.HotKeys), maxHotKeys)]
		for i := range skew.HotKeys {
			skew.HotKeys[i].Key = Shorten(skew.HotKeys[i].Key, maxName)
		}
	}
}

// Shorten returns valid UTF-8 of at most limit bytes. It drops the middle of a
// long text, since an error says where at its start and why at its end.
func Shorten(text string, limit int) string {
	const gap = " ... "
	text = strings.ToValidUTF8(text, "?")
	if len(text) <= limit {
		return text
	}
	half := (limit - len(gap)) / 2
	return strings.ToValidUTF8(text[:half]+gap+text[len(text)-half:], "")
}
