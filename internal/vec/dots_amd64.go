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

func addCodeDots(sums *[blockRows]int32, query []int8, codes []stripe) {
	mustMatch(len(query), len(codes)*stripeDims)
	if cpu.X86.HasAVX2 {
		addCodeDotsAVX2(sums, query, codes)
		return
	}
	addCodeDotsGo(sums, query, codes)
}

//go:noescape
func dotsAVX2(out []int32, query, rows []int16)

//go:noescape
func addCodeDotsAVX2(sums *[blockRows]int32, query []int8, codes []stripe)
