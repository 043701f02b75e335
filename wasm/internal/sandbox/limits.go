//go:build !race

package sandbox

import "time"

// CompileTimeout is how long the parent waits for the reply to Load.
const CompileTimeout = time.Minute

const maxProcessBytes = 512 << 20
