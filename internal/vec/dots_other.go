//go:build !amd64 && !arm64

package vec

func dots(out []int32, query, rows []int16) { dotsGo(out, query, rows) }

func addCodeDots(sums *[blockRows]int32, query []int8, codes []stripe) {
	addCodeDotsGo(sums, query, codes)
}
