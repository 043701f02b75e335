package transfer

import (
	"crypto/sha256"
	"fmt"
	"hash"
	"io"
	"os"

	"github.com/memweir/memweir/internal/tempfile"
)

// A spool is a private temporary file, written once and read any number of times.
type spool struct {
	file *tempfile.File
	size int64
	sum  hash.Hash
}

// newSpool returns a spool that, if it can do without a name, goes when the process does.
func newSpool(named bool) (*spool, error) {
	file, err := tempfile.Create(os.TempDir(), "memweir-import-")
	if err != nil {
		return nil, fmt.Errorf("make a temporary copy of the file (TMPDIR says where): %w", err)
	}
	if !named {
		_ = os.Remove(file.Name()) // Windows refuses to remove an open file, and close does it then
	}
	return &spool{file: file, sum: sha256.New()}, nil
}

func (s *spool) Write(p []byte) (int, error) {
	n, err := s.file.Write(p)
	s.size += int64(n)
	s.sum.Write(p[:n])
	return n, err
}

func (s *spool) text() io.Reader { return io.NewSectionReader(s.file, 0, s.size) }

func (s *spool) close() error {
	defer s.file.Discard()
	return s.file.Close()
}
