//go:build race

package sandbox

import "time"

// CompileTimeout allows for the race detector, which slows the compiler tenfold.
const CompileTimeout = 10 * time.Minute

// The race detector's shadow memory counts against the cap.
const maxProcessBytes = 2 << 30

// Slowdown multiplies the time that a call may take.
const Slowdown = 6
