package shuffle

import (
	"bytes"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/evenfold/evenfold/internal/protocol"
	"github.com/evenfold/evenfold/internal/record"
)

// Sampler describes a run by the records found at even steps of weight along
// it. The step is a power of two that doubles whenever there are too many.
type Sampler struct {
	grouping     record.Grouping
	input        int
	recordWeight int64
	most         int

	// at is the weight so far, and next the weight at which the next sample lies.
	at, next uint64
	step     uint8
	samples  []protocol.Sample
}

// NewSampler returns a Sampler for a run that keeps between half of most and
// most samples. A record weighs its bytes and recordWeight more.
func NewSampler(run protocol.Run, grouping record.Grouping, recordWeight int64, most int) *Sampler {
	// Each run starts its steps at another offset, so that their errors cancel.
	start := rand.NewPCG(uint64(run.Order), 0).Uint64() >> 2
	return &Sampler{grouping: grouping, input: run.Input, recordWeight: recordWeight, most: most, at: start, next: start, samples: make([]protocol.Sample, 0, most+1)}
}

func (s *Sampler) add(c *chunk) {
	end := s.at + uint64(c.bytes()+c.count*s.recordWeight)
	if s.next < end {
		s.sampleChunk(c)
	}
	s.at = end
}

func (s *Sampler) sampleChunk(c *chunk) {
	var sample protocol.Sample
	var v record.Value
	weight := s.at
	for i, at := int64(0), 0; i < c.count; i++ {
		start := at
		at = v.Decode(c.Values, at)
		weight += uint64(len(c.Key)+1+at-start) + uint64(s.recordWeight)
		if s.next < weight && sample.Key == nil {
			sample = s.describe(c, v.Key)
		}
		for s.next < weight {
			sample.Index, sample.Level = c.index+i, uint8(bits.TrailingZeros64(s.next))
			s.samples = append(s.samples, sample)
			if len(s.samples) > s.most {
				s.step++
				s.samples = slices.DeleteFunc(s.samples, func(old protocol.Sample) bool { return old.Level < s.step })
			}
			s.next = (s.next>>s.step + 1) << s.step
		}
	}
}

func (s *Sampler) describe(c *chunk, emittedKey []byte) protocol.Sample {
	sample := protocol.Sample{Position: c.position(), Input: s.input, GroupLen: len(c.Key), Inexact: len(c.Key) > maxSeekKey}
	if s.grouping.Group != nil {
		sample.GroupLen = len(s.grouping.Group(c.Key))
		sample.Label = bytes.Clone(clip(s.grouping.Label(emittedKey)))
	}
	sample.Key = c.Key[:min(len(c.Key), maxSeekKey)]
	sample.GroupLen = min(sample.GroupLen, maxSeekKey)
	return sample
}

// Samples returns the samples of the finished run, whose buffer must not have
// been reused. Only now are the keys copied, since most samples are dropped.
func (s *Sampler) Samples() []protocol.Sample {
	for i := range s.samples {
		s.samples[i].Step, s.samples[i].Key = s.step, append([]byte{}, s.samples[i].Key...)
	}
	return s.samples
}
