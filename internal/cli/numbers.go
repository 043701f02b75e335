package cli

import (
	"fmt"
	"strings"
)

// counted is a number with a noun whose plural ends in s.
func counted(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

func memories(count int) string {
	if count == 1 {
		return "1 memory"
	}
	return fmt.Sprintf("%d memories", count)
}

func idList[ID ~int64](ids []ID) string {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = fmt.Sprintf("#%d", id)
	}
	return strings.Join(names, ", ")
}

func milliseconds(microseconds int64) string {
	return fmt.Sprintf("%.2f ms", float64(microseconds)/1000)
}

func byteSize(size int) string {
	if size < 1<<20 {
		return fmt.Sprintf("%.1f KiB", float64(size)/(1<<10))
	}
	return fmt.Sprintf("%.1f MiB", float64(size)/(1<<20))
}
