//go:build !linux && !darwin

package sqlite

import "math"

// Here only SQLite's own result codes tell of the disk.

func writable(string) bool { return true }

func freeBytes(string) uint64 { return math.MaxUint64 }

func largestFile() uint64 { return math.MaxUint64 }
