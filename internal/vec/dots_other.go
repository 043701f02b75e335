//go:build !amd64 && !arm64

package vec

func dots(out []int32, query, rows []int16) { dotsGo(out, query, rows) }

func sketchBands(out *blockBands, p *probe, s sketch) { sketchBandsGo(out, p, s) }

func prefetch([]int16) {}
