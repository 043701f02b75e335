package wasmtest

import (
	"encoding/binary"
	"slices"
)

// Header starts every module.
const Header = "\x00asm\x01\x00\x00\x00"

// The layout of memory. The bytes below DataAt are scratch space.
const (
	DataAt  = 1024
	inputAt = 64 << 10
)

// A Spec describes a module. An empty name, or a nil Alloc, leaves that export out.
type Spec struct {
	Marker    string
	Alloc     []byte // the instructions of memweir_alloc
	Export    string // the hook's name
	Body      []byte // the hook's instructions, which have one i32 local after the parameters
	Locals    uint64 // how many more the hook declares
	Start     []byte // the instructions of a start function
	StartName string // exports the start function, instead of naming it in the start section
	Memory    string
	Pages     uint64
	Data      string    // placed at DataAt
	Tables    []uint64  // the size of each
	Import    [2]string // the module and name of one more function to import
}

// First returns the module with instructions put before those of its hook.
func (s Spec) First(instructions ...[]byte) Spec {
	s.Body = append(slices.Concat(instructions...), s.Body...)
	return s
}

// The module's own functions, by index after the imports.
const (
	allocFunc = iota
	hookFunc
	markerFunc
	startFunc
)

// The types, by index.
const (
	voidType = iota
	allocType
	hookType
	twoType
	fourType
	clockType
	exitType
	threeType
	openType
)

var types = [][]byte{
	voidType:  {0x60, 0, 0},
	allocType: {0x60, 1, 0x7f, 1, 0x7f},
	hookType:  {0x60, 2, 0x7f, 0x7f, 1, 0x7e},
	twoType:   {0x60, 2, 0x7f, 0x7f, 1, 0x7f},
	fourType:  {0x60, 4, 0x7f, 0x7f, 0x7f, 0x7f, 1, 0x7f},
	clockType: {0x60, 3, 0x7f, 0x7e, 0x7f, 1, 0x7f},
	exitType:  {0x60, 1, 0x7f, 0},
	threeType: {0x60, 3, 0x7f, 0x7f, 0x7f, 1, 0x7f},
	openType:  {0x60, 9, 0x7f, 0x7f, 0x7f, 0x7f, 0x7f, 0x7e, 0x7e, 0x7f, 0x7f, 1, 0x7f},
}

type wasiFunc struct {
	name string
	kind byte
}

// Every module imports these.
var wasi = []wasiFunc{
	{"fd_write", fourType}, {"fd_read", fourType}, {"path_open", openType}, {"sock_accept", threeType},
	{"environ_sizes_get", twoType}, {"args_sizes_get", twoType}, {"random_get", twoType},
	{"clock_time_get", clockType}, {"poll_oneoff", fourType}, {"proc_exit", exitType},
}

// Bytes assembles the module.
func (s Spec) Bytes() []byte {
	imports := s.imports()
	first := byte(len(imports))
	var tables [][]byte
	for _, size := range s.Tables {
		tables = append(tables, binary.AppendUvarint([]byte{0x70, 0}, size))
	}
	var start []byte
	if s.Start != nil && s.StartName == "" {
		start = section(8, []byte{first + startFunc})
	}
	alloc := s.Alloc
	if s.Alloc == nil {
		alloc = Trap
	}
	return slices.Concat([]byte(Header),
		section(1, vector(types...)),
		section(2, vector(imports...)),
		section(3, sized([]byte{allocType, hookType, voidType, voidType})),
		section(4, vector(tables...)),
		section(5, vector(binary.AppendUvarint([]byte{0}, s.Pages))),
		section(7, vector(s.exports(first)...)),
		start,
		section(10, vector(function(1, alloc), function(1+s.Locals, s.Body), function(1, nil), function(1, s.Start))),
		section(11, vector(slices.Concat([]byte{0}, I32(DataAt), []byte{end}, name(s.Data)))),
	)
}

func (s Spec) imports() (imports [][]byte) {
	for _, f := range wasi {
		imports = append(imports, slices.Concat(name("wasi_snapshot_preview1"), name(f.name), []byte{0, f.kind}))
	}
	if s.Import[0] != "" {
		imports = append(imports, slices.Concat(name(s.Import[0]), name(s.Import[1]), []byte{0, voidType}))
	}
	return imports
}

func (s Spec) exports(first byte) (exports [][]byte) {
	export := func(as string, kind, index byte) {
		if as != "" {
			exports = append(exports, append(name(as), kind, index))
		}
	}
	if s.Alloc != nil {
		export("memweir_alloc", 0, first+allocFunc)
	}
	export(s.Export, 0, first+hookFunc)
	export(s.Marker, 0, first+markerFunc)
	export(s.StartName, 0, first+startFunc)
	export(s.Memory, 2, 0)
	return exports
}

func function(locals uint64, instructions []byte) []byte {
	return sized(slices.Concat(binary.AppendUvarint([]byte{1}, locals), []byte{0x7f}, instructions, []byte{end}))
}

func section(id byte, content []byte) []byte { return append([]byte{id}, sized(content)...) }
func name(text string) []byte                { return sized([]byte(text)) }

func sized(content []byte) []byte {
	return append(binary.AppendUvarint(nil, uint64(len(content))), content...)
}

func vector(items ...[]byte) []byte {
	return append(binary.AppendUvarint(nil, uint64(len(items))), slices.Concat(items...)...)
}
