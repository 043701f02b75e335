//go:build !unix

package flat

import (
	"io"
	"os"
)

// mapFile reads the file and closes it, since Windows lets nobody replace or remove one that is open or mapped.
func mapFile(file *os.File, size int) ([]byte, error) {
	data := make([]byte, size)
	if _, err := io.ReadFull(file, data); err != nil {
		return nil, err
	}
	return data, file.Close()
}

func unmap([]byte) {}
