package vec

func dots(out []int32, query, rows []int16) {
	mustMatch(len(rows), len(out)*len(query))
	dotsNEON(out, query, rows)
}

func sketchBands(out *blockBands, p *probe, s sketch) {
	mustMatch(len(s), blockGroups*groupBytes(4*len(p.tables)))
	sketchBandsNEON(out, p, s)
}

// prefetch starts to load values into the cache.
//
//go:noescape
func prefetch(values []int16)

//go:noescape
func dotsNEON(out []int32, query, rows []int16)

//go:noescape
func sketchBandsNEON(out *blockBands, p *probe, s sketch)
