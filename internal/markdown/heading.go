package markdown

import (
	"slices"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/dates"
	"github.com/memweir/memweir/internal/lazy"
	"github.com/memweir/memweir/internal/memory/fields"
)

// maxHeadingBytes bounds a title, which every fragment under it repeats.
const maxHeadingBytes = 300

var (
	headingID   = lazy.Regexp(`\s*\{#[^{}]*\}$`)
	fourDigits  = lazy.Regexp(`(?:19|20)\d\d`)
	dottedDate  = lazy.Regexp(`^(?:\d\d?\.\d\d?\.\d{4}|\d{4}\.\d\d\.\d\d)$`)
	riskHeading = lazy.Regexp(`(?i)\b(?:risk|question|caveat|concern|unknown|unresolved|open)s?\b`)
)

type heading struct {
	level       int
	title, date string
	source      passage
	used        bool
}

func (r *reader) enter(b block) {
	r.leave(b.level)
	title := headingID().ReplaceAllString(b.plain, "")
	if !hasWords(title) {
		return
	}
	if len(title) > maxHeadingBytes { // a paragraph with a rule right under it
		r.emit(nil, b.passage, Prose)
		return
	}
	r.path = append(r.path, heading{level: b.level, title: title, date: dateIn(title), source: b.passage})
}

// leave ends the sections of that level and below.
func (r *reader) leave(level int) {
	r.path = slices.DeleteFunc(r.path, func(h heading) bool {
		if h.level >= level && !h.used {
			r.count("Headings with nothing under them, which are left out")
		}
		return h.level >= level
	})
}

// place gives a fragment the headings that are open, and their date.
func (r *reader) place(f *Fragment) {
	if r.note.Title != "" && (len(r.path) == 0 || !strings.EqualFold(r.note.Title, r.path[0].title)) {
		f.Headings = []string{r.note.Title}
	}
	for i, h := range r.path {
		r.path[i].used, f.Headings = true, append(f.Headings, h.title)
		if h.date != "" {
			f.Date = h.date
		}
	}
}

func (r *reader) underRisks() bool {
	return len(r.path) > 0 && riskHeading().MatchString(r.path[len(r.path)-1].title)
}

// dateIn returns the day that a heading names with its year, or the first day of such a month, or "".
func dateIn(title string) string {
	if !fourDigits().MatchString(title) {
		return ""
	}
	if date := dottedDate().FindString(title); date != "" {
		return isoTime(date)
	}
	// A date without a year is read as of now, so one that is far off tells them apart.
	farOff := time.Date(9000, time.January, 1, 0, 0, 0, 0, time.UTC)
	mention, found := dates.InQuery(title, farOff)
	if !found || mention.From.Year() >= farOff.Year()/2 || mention.To.After(mention.From.AddDate(0, 1, 0)) {
		return ""
	}
	return mention.From.Format(time.DateOnly)
}

// isoTime spells a date or time as metadata.occurred_at has it. It is "" unless the text reads one way only.
func isoTime(text string) string {
	switch at, err := fields.ParseSheetTime(text, ""); {
	case err != nil:
		return ""
	case at.Equal(at.Truncate(24 * time.Hour)):
		return at.Format(time.DateOnly)
	default:
		return at.Format(time.RFC3339)
	}
}
