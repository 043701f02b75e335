package vec

func dots(out []int32, query, rows []int16) {
	mustMatch(len(rows), len(out)*len(query))
	dotsNEON(out, query, rows)
}

func addCodeDots(sums *[blockRows]int32, query []int8, codes []stripe) {
	mustMatch(len(query), len(codes)*stripeDims)
	addCodeDotsNEON(sums, query, codes)
}

//go:noescape
func dotsNEON(out []int32, query, rows []int16)

//go:noescape
func addCodeDotsNEON(sums *[blockRows]int32, query []int8, codes []stripe)
