// Package tensor is the arithmetic of a transformer, in float32 and int8. Its kernels for AVX2, AVX-512
// and NEON each have a plain Go twin.
package tensor

// kernels names a set of kernels. Each architecture's file lists the sets that this CPU
// supports, slowest first, and dispatches on them. A switch, unlike a table of funcs, lets
// arguments stay on the stack.
type kernels int

const plain kernels = 0

// active changes only in tests.
var active = supported[len(supported)-1]
