package vec

// kernels names a set of float kernels. Each architecture's file lists the sets that this CPU
// supports, slowest first, and dispatches on them. A switch, unlike a table of funcs, lets
// arguments stay on the stack.
type kernels int

const plain kernels = 0

// active changes only in tests.
var active = supported[len(supported)-1]
