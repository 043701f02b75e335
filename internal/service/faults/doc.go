// Package faults holds only tests: what a store shows and what its callers are told
// when requests are lost, late or refused, and how many requests each operation takes.
//
// MEMWEIR_TEST_LONG=1 runs every case on every back end. Without it, the remote engines get a seeded sample.
package faults
