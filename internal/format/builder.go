package format

// builder collects records that are not simply stretches of the input.
type builder struct {
	Batch
	sink Sink
}

// builtBytes keeps a built batch in the processor's cache.
const builtBytes = 32 << 10

func (b *builder) reset(sink Sink) {
	b.Data, b.Records, b.sink = b.Data[:0], b.Records[:0], sink
}

// add takes data, which is b.Data with one more record appended.
func (b *builder) add(data []byte, offset int64) error {
	b.Records = append(b.Records, Span{uint32(len(b.Data)), uint32(len(data)), offset})
	data = append(data, '\n')
	if b.Data = data; len(b.Data) < builtBytes {
		return nil
	}
	return b.flush()
}

func (b *builder) bad(offset int64, cause error) error {
	if err := b.flush(); err != nil {
		return err
	}
	return b.sink.Bad(offset, cause)
}

func (b *builder) flush() (err error) {
	if len(b.Records) > 0 {
		err = b.sink.Take(&b.Batch)
	}
	b.reset(b.sink)
	return err
}
