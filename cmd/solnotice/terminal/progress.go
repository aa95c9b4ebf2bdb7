package terminal

import (
	"io"
	"time"

	"github.com/schollz/progressbar/v3"
)

// Progress is a bar that shows only on a terminal. It is safe for concurrent use.
type Progress struct{ bar *progressbar.ProgressBar }

// NewProgress shows an empty bar for total steps.
func NewProgress(out io.Writer, label string, total int) Progress {
	return Progress{progressbar.NewOptions(max(total, 1),
		progressbar.OptionSetWriter(out),
		progressbar.OptionSetVisibility(Is(out) && total > 0),
		progressbar.OptionSetDescription(label),
		progressbar.OptionSetWidth(24),
		progressbar.OptionShowCount(),
		progressbar.OptionThrottle(80*time.Millisecond),
		progressbar.OptionSetRenderBlankState(true),
		progressbar.OptionClearOnFinish(),
	)}
}

// A bar that cannot be drawn is no reason to stop the work, so these drop their errors.

// Step advances the bar by one.
func (p Progress) Step() { _ = p.bar.Add(1) }

// Set moves the bar to done steps.
func (p Progress) Set(done int) { _ = p.bar.Set(done) }

// Close erases the bar.
func (p Progress) Close() { _ = p.bar.Finish() }
