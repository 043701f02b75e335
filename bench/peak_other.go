//go:build !unix

package main

import (
	"math"
	"os"
)

func forgetOwnPeak() {}

// peakMB cannot be had here, so every target is missed.
func peakMB(*os.ProcessState) int64 { return math.MaxInt32 }
