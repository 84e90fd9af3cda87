// Command sdk is the benchmark's word count as a user would write it in Go.
package main

import "github.com/evenfold/evenfold/mr"

func words(line []byte, out *mr.Emitter) error {
	for word := range mr.Words(line) {
		out.EmitInt(word, 1)
	}
	return nil
}

func add(g *mr.Group, out *mr.Emitter) error {
	var sum int64
	for n := range g.Ints() {
		sum += n
	}
	out.EmitInt(g.Key(), sum)
	return nil
}

func main() {
	mr.Main(mr.Funcs{Mappers: map[string]mr.Mapper{"words": words}, Reducers: map[string]mr.Reducer{"add": add}})
}
