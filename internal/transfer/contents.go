package transfer

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"

	"github.com/memweir/memweir/internal/memory"
)

// convertedMark starts a file that has been converted already, as a client sends it to a server.
const convertedMark = `{"memweir_converted":`

type convertedHeader struct {
	Header Header `json:"memweir_converted"`
	Digest string `json:"digest"`
}

// Contents returns a text from which Open makes an equal File. So a client can read a source that only it can reach.
func (f *File) Contents() io.Reader {
	if !f.converted {
		return f.spool.text()
	}
	header, _ := json.Marshal(convertedHeader{f.header, f.Digest()}) // plain fields always encode
	return io.MultiReader(bytes.NewReader(append(header, '\n')), f.spool.text())
}

func openConverted(r io.Reader) (*File, error) {
	const maxHeaderBytes = 1 << 20
	lines := bufio.NewReaderSize(r, maxHeaderBytes)
	var first convertedHeader
	if line, err := lines.ReadSlice('\n'); err != nil || json.Unmarshal(line, &first) != nil {
		return nil, memory.Invalid("file", "its first line is cut short or malformed")
	}
	records, err := newSpool(false)
	if err != nil {
		return nil, err
	}
	if _, err := io.Copy(records, lines); err != nil {
		_ = records.close()
		return nil, err
	}
	first.Header.Native = false
	return &File{spool: records, converted: true, header: first.Header, digest: first.Digest}, nil
}
