package mr

// The compiler hands a method's body on to our importers only if this package
// has inlined it. Without the body, a user's loop over a group would cost
// allocations for each key and a call for each value.
//
//nolint:unused // being compiled is all that it is for
func inlineForImporters(g *Group, out *Emitter) {
	_, _, _, _ = g.Key(), g.Values(), g.Ints(), g.Records()
	out.Counter("").Add(0)
}
