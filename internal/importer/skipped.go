package importer

import (
	"fmt"
	"strings"

	"github.com/memweir/memweir/internal/memory"
)

// repeatsInNote is how many repeated lines a note names.
const repeatsInNote = 5

func (p *Plan) repeatsNote() []string {
	var places []string
	count := 0
	for _, it := range p.order {
		if it.action != repeat {
			continue
		}
		if count++; count <= repeatsInNote {
			places = append(places, it.place())
		}
	}
	if count == 0 {
		return nil
	}
	if more := count - len(places); more > 0 {
		places = append(places, fmt.Sprintf("and %d more", more))
	}
	return []string{fmt.Sprintf("Skipped as repeats of earlier lines: %s.", strings.Join(places, ", "))}
}

func (it *item) place() string {
	if it.label != "" {
		return fmt.Sprintf("line %d (%s)", it.line, it.label)
	}
	return fmt.Sprintf("line %d", it.line)
}

// retirementsNote counts the store's active memories that the file has only as retired.
func (p *Plan) retirementsNote() []string {
	unapplied := map[placedKey]bool{}
	for _, it := range p.order {
		if it.action == inStoreAlready && it.storedActive && it.state != memory.Active {
			unapplied[it.key] = true
		}
	}
	for _, it := range p.order {
		if it.state == memory.Active { // the file went back to that value
			delete(unapplied, it.key)
		}
	}
	if len(unapplied) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("Memories that are superseded or deleted in the file, but stay active in the store: %d. "+
		"A merge retires nothing; --strategy replace puts the file in place of all that the store holds.", len(unapplied))}
}
