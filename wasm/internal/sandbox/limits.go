//go:build !race

package sandbox

import "time"

// CompileTimeout is how long the parent waits for the reply to Load.
const CompileTimeout = time.Minute

const maxProcessBytes = 512 << 20

// Slowdown multiplies the time that a call may take.
const Slowdown = 1
