package vec

import "golang.org/x/sys/cpu"

func dots(out []int32, query, rows []int16) {
	mustMatch(len(rows), len(out)*len(query))
	if cpu.X86.HasAVX2 {
		dotsAVX2(out, query, rows)
		return
	}
	dotsGo(out, query, rows)
}

//go:noescape
func dotsAVX2(out []int32, query, rows []int16)
