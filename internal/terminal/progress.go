package terminal

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// progressInterval is the time between the lines that stand in for a bar in a log.
const progressInterval = 5 * time.Second

// Progress returns a function that shows progress on stderr: a bar on a terminal, and
// elsewhere an occasional line. It is not safe for concurrent use.
func Progress(stderr io.Writer, description string) func(done, total int) {
	if !Is(stderr) {
		return progressLines(stderr, description, progressInterval)
	}
	var bar *progressbar.ProgressBar
	return func(done, total int) {
		if total <= 0 {
			return
		}
		if bar == nil || bar.IsFinished() {
			bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(stderr), progressbar.OptionSetDescription(description),
				progressbar.OptionShowCount(), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
		}
		if bar.GetMax() != total {
			bar.ChangeMax(total)
		}
		_ = bar.Set(done) // a broken terminal must not stop the work
	}
}

// progressLines writes a line at the end, and one in each interval before it.
func progressLines(w io.Writer, description string, interval time.Duration) func(done, total int) {
	last := time.Now()
	return func(done, total int) {
		if total > 0 && (done == total || time.Since(last) >= interval) {
			fmt.Fprintf(w, "%s: %d of %d\n", description, done, total)
			last = time.Now()
		}
	}
}

// Is reports whether a stream is a terminal.
func Is(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
