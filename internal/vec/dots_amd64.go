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

func sketchBands(out *blockBands, p *probe, s sketch) {
	mustMatch(len(s), blockGroups*groupBytes(4*len(p.tables)))
	if cpu.X86.HasAVX2 {
		sketchBandsAVX2(out, p, s)
		return
	}
	sketchBandsGo(out, p, s)
}

// prefetch starts to load values into the cache.
//
//go:noescape
func prefetch(values []int16)

//go:noescape
func dotsAVX2(out []int32, query, rows []int16)

//go:noescape
func sketchBandsAVX2(out *blockBands, p *probe, s sketch)
