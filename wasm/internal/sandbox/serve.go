package sandbox

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"syscall"
)

// ServeIfHelper serves the parent and exits, if Start started this process. Otherwise it returns false.
func ServeIfHelper() bool {
	if len(os.Args) != 3 || os.Args[1] != helperFlag {
		return false
	}
	// A server that is told to stop still needs its helpers for the requests it finishes.
	signal.Ignore(os.Interrupt, syscall.SIGTERM)
	runtime.GOMAXPROCS(2) // one for a guest that never yields, and one to notice the parent's death
	err := confine()
	if err == nil {
		err = serve(bufio.NewReader(os.Stdin), os.Stdout, os.Args[2])
	}
	fmt.Fprintln(os.Stderr, err)
	os.Exit(1)
	return true
}

// serve returns when the pipe breaks or the module is refused.
func serve(requests io.Reader, replies io.Writer, cacheDir string) error {
	_, code, err := readFrame(requests, math.MaxUint32)
	if err != nil {
		return err
	}
	collectAutomatically()
	g, err := load(code, cacheDir, replies)
	if err != nil {
		return errors.Join(err, answer(replies, nil, err))
	}
	garbage := collectByHand()
	if err := answer(replies, []byte(strings.Join(g.hooks, " ")), nil); err != nil {
		return err
	}
	for {
		hook, input, err := readFrame(requests, math.MaxUint32)
		if err != nil {
			return err
		}
		output, failure := g.call(hook, input)
		if err := answer(replies, output, failure); err != nil {
			return err
		}
		g.renew()
		garbage.collectIfDue()
	}
}

func answer(replies io.Writer, reply []byte, failure error) error {
	if failure != nil {
		return writeFrame(replies, failureFrame, fmt.Appendf(nil, "%.1000s", failure))
	}
	return writeFrame(replies, replyFrame, reply)
}
