package wasmtest

import "slices"

const end = 0x0b

// Instructions for a Spec.
var (
	Trap     = []byte{0x00}
	Loop     = []byte{0x03, 0x40, 0x0c, 0, end}
	Drop     = []byte{0x1a}
	Input    = []byte{0x20, 0} // pushes the input's address
	InputLen = []byte{0x20, 1}
	Grow     = []byte{0x40, 0} // pops a number of pages, and pushes the old size or -1
)

// I32 pushes a constant.
func I32(value int32) []byte { return signed(0x41, int64(value)) }

// I64 pushes a constant.
func I64(value int64) []byte { return signed(0x42, value) }

func signed(opcode byte, value int64) []byte {
	out := []byte{opcode}
	for ; value < -64 || value > 63; value >>= 7 {
		out = append(out, byte(value)|0x80)
	}
	return append(out, byte(value)&0x7f)
}

// Store writes an i32 to memory.
func Store(at, value []byte) []byte { return slices.Concat(at, value, []byte{0x36, 2, 0}) }

// Load pushes an i32 from memory.
func Load(at int32) []byte { return append(I32(at), 0x28, 2, 0) }

// Require traps unless two i32 are equal.
func Require(got, want []byte) []byte { return If(slices.Concat(got, want, []byte{0x47}), Trap) } // i32.ne

// If runs the instructions unless the condition is 0.
func If(condition []byte, instructions ...[]byte) []byte {
	return slices.Concat(condition, []byte{0x04, 0x40}, slices.Concat(instructions...), []byte{end})
}

// WASI calls one of the functions that every Spec imports. All but proc_exit push an errno.
func WASI(function string, arguments ...[]byte) []byte {
	index := slices.IndexFunc(wasi, func(f wasiFunc) bool { return f.name == function })
	return append(slices.Concat(arguments...), 0x10, byte(index))
}

// Log writes a range of memory to stdout.
func Log(at, size []byte) []byte {
	return slices.Concat(Store(I32(0), at), Store(I32(4), size), WASI("fd_write", I32(1), I32(0), I32(1), I32(8)), Drop)
}

// Recurse calls the hook itself, in a Spec without an Import.
func Recurse(first, second []byte) []byte {
	return slices.Concat(first, second, []byte{0x10, byte(len(wasi) + hookFunc)}, Drop)
}

// Branching recurses twice at each level, to the depth of the input's length. It takes forever with no loop.
func Branching() []byte {
	deeper := Recurse(Input, slices.Concat(InputLen, I32(1), []byte{0x6b})) // i32.sub
	return If(InputLen, deeper, deeper)
}

// OnChar runs the instructions if the input holds the character.
func OnChar(char byte, instructions []byte) []byte {
	const add, equal, below, loadByte, getLocal, teeLocal, counter = 0x6a, 0x46, 0x49, 0x2d, 0x20, 0x22, 2
	found := slices.Concat(Input, []byte{getLocal, counter, add, loadByte, 0, 0}, I32(int32(char)), []byte{equal})
	more := slices.Concat([]byte{getLocal, counter}, I32(1), []byte{add, teeLocal, counter}, InputLen, []byte{below})
	return slices.Concat([]byte{0x03, 0x40}, If(found, instructions), more, []byte{0x0d, 0, end}) // loop ... br_if
}
