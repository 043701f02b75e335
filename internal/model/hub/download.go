package hub

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
)

// maxAttempts bounds the requests for one file in one Fetch.
const maxAttempts = 5

var (
	errCutShort = errors.New("the connection was cut")
	errChecksum = errors.New("what arrived does not match its checksum")
)

// download completes part. It continues after a cut connection, and starts
// over if the bytes that it continued from prove wrong.
func (f fetcher) download(ctx context.Context, file File, part string, want checksum) error {
	var err error
	for range maxAttempts {
		offset := sizeOf(part)
		err = f.receive(ctx, file, part, offset)
		if errors.Is(err, errCutShort) {
			continue
		}
		if err != nil || want.matches(part) {
			return err
		}
		err = errors.Join(fmt.Errorf("%w %s", errChecksum, want), os.Remove(part))
		if offset == 0 {
			break
		}
	}
	return err
}

func sizeOf(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}

// receive makes one request for the rest of the file.
func (f fetcher) receive(ctx context.Context, file File, part string, offset int64) error {
	response, err := f.request(ctx, http.MethodGet, file, offset)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	switch code := response.StatusCode; {
	case code == http.StatusOK:
		offset = 0
	case code == http.StatusPartialContent:
	case code == http.StatusRequestedRangeNotSatisfiable && offset > 0:
		return nil // The part is complete or too long; its checksum tells which.
	default:
		return statusError(response)
	}
	meter := newMeter(f.progress, f.repo.Name, offset, response.ContentLength)
	defer meter.end()
	return writeFrom(part, offset, io.TeeReader(response.Body, meter))
}

func writeFrom(path string, offset int64, body io.Reader) error {
	flags := os.O_WRONLY | os.O_CREATE | os.O_APPEND
	if offset == 0 {
		flags = os.O_WRONLY | os.O_CREATE | os.O_TRUNC
	}
	out, err := os.OpenFile(path, flags, FileMode)
	if err != nil {
		return err
	}
	if _, err = io.Copy(out, body); wasCut(err) {
		err = fmt.Errorf("%w: %w", errCutShort, err)
	}
	return errors.Join(err, out.Close())
}

// wasCut tells the network's failures from a stall, the caller's and the disk's.
func wasCut(err error) bool {
	var disk *os.PathError
	return err != nil && !errors.As(err, &disk) && !errors.Is(err, errStalled) &&
		!errors.Is(err, context.Canceled) && !errors.Is(err, context.DeadlineExceeded)
}
