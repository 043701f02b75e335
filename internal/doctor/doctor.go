// Package doctor checks an installation, and the files that an agent keeps its own memory in.
// It writes to no database, and to a file only where an option asks for it.
package doctor

import (
	"fmt"
	"strings"
	"time"
)

// Status is how a check came out.
type Status string

// Only Fail makes a report fail.
const (
	OK   Status = "OK"
	Warn Status = "WARN"
	Fail Status = "FAIL"
)

// A Result is one line of a report.
type Result struct {
	Status  Status `json:"status"`
	Check   string `json:"check"`
	Subject string `json:"subject,omitempty"` // the store, file or marker
	Message string `json:"message"`
	Fix     string `json:"fix,omitempty"`
}

// A Report collects results.
type Report struct {
	OK       bool `json:"ok"`
	Warnings int  `json:"warnings"`
	Failures int  `json:"failures"`
	// AuditRequired says that the memory file is over its limit.
	AuditRequired bool     `json:"audit_required"`
	Checks        []Result `json:"checks"`

	now time.Time
}

// NewReport returns an empty report, whose checks take now as the time.
func NewReport(now time.Time) *Report { return &Report{OK: true, now: now} }

// A check is about to add its one result.
type check struct {
	report        *Report
	name, subject string
}

func (r *Report) check(name, subject string) check { return check{r, name, subject} }

func (c check) ok(format string, args ...any) { c.add(OK, "", format, args...) }

func (c check) warn(fix, format string, args ...any) {
	c.report.Warnings++
	c.add(Warn, fix, format, args...)
}

func (c check) fail(fix, format string, args ...any) {
	c.report.Failures++
	c.report.OK = false
	c.add(Fail, fix, format, args...)
}

func (c check) add(status Status, fix, format string, args ...any) {
	c.report.Checks = append(c.report.Checks, Result{status, c.name, c.subject, fmt.Sprintf(format, args...), fix})
}

// ago spells the age of t in the largest unit of which it has at least two.
func (r *Report) ago(t time.Time) string {
	switch age := r.now.Sub(t); {
	case age >= 48*time.Hour:
		return fmt.Sprintf("%d days ago", age/(24*time.Hour))
	case age >= 2*time.Hour:
		return fmt.Sprintf("%d hours ago", age/time.Hour)
	case age >= 2*time.Minute:
		return fmt.Sprintf("%d minutes ago", age/time.Minute)
	}
	return "just now"
}

// inFuture allows for clocks that differ a little.
func (r *Report) inFuture(t time.Time) bool { return t.Sub(r.now) > time.Hour }

func firstFew(items []string) string {
	const shown = 3
	if len(items) > shown {
		return fmt.Sprintf("%s; and %d more", strings.Join(items[:shown], "; "), len(items)-shown)
	}
	return strings.Join(items, "; ")
}
