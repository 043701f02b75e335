//go:build !amd64

package vec

func dots(out []int32, query, rows []int16) { dotsGo(out, query, rows) }
