package hub

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// A meter is written the bytes of a download, and shows how far it has come.
type meter interface {
	io.Writer
	end()
}

// worthShowing spares the user a bar for each of a model's small files.
const worthShowing = 1 << 20

// newMeter draws a bar on a terminal, and writes a few plain lines elsewhere.
// remaining is negative if the hub did not say.
func newMeter(out io.Writer, model string, done, remaining int64) meter {
	total := done + remaining
	if remaining < 0 || total < worthShowing {
		return &lineMeter{out: io.Discard, total: 1}
	}
	title := "Downloading " + model
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return newBarMeter(out, title, done, total)
	}
	lines := &lineMeter{out: out, title: title, done: done, total: total}
	lines.show()
	return lines
}

type barMeter struct {
	*progressbar.ProgressBar
	out io.Writer
}

func newBarMeter(out io.Writer, title string, done, total int64) barMeter {
	_, _ = fmt.Fprintln(out, title)
	bar := progressbar.NewOptions64(total,
		progressbar.OptionSetWriter(out),
		progressbar.OptionShowBytes(true),
		progressbar.OptionShowCount(),
		progressbar.OptionSetWidth(25),
		progressbar.OptionThrottle(100*time.Millisecond))
	_ = bar.Set64(done)
	return barMeter{bar, out}
}

// Write never fails: a closed terminal must not stop the download.
func (b barMeter) Write(p []byte) (int, error) {
	_ = b.Add(len(p))
	return len(p), nil
}

func (b barMeter) end() { _, _ = fmt.Fprintln(b.out) }

// lineMeter writes a line for each quarter.
type lineMeter struct {
	out         io.Writer
	title       string
	done, total int64
}

func (l *lineMeter) Write(p []byte) (int, error) {
	quarter := 4 * l.done / l.total
	l.done += int64(len(p))
	if 4*l.done/l.total > quarter {
		l.show()
	}
	return len(p), nil
}

func (l *lineMeter) show() {
	_, _ = fmt.Fprintf(l.out, "%s: %d%% of %.0f MB\n", l.title, 100*l.done/l.total, float64(l.total)/1e6)
}

func (l *lineMeter) end() {}
