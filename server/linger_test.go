package server

import (
	"bufio"
	"net/http"
	"testing"
)

func TestClientThatSendsAllBeforeItReadsGetsItsRefusal(t *testing.T) {
	w, body := start(t, newService(t)), make([]byte, 20<<20) // more than the sockets' buffers take
	for path, status := range map[string]int{
		absorbPath: 413, "/api/v2/default/absorb": 413, "/mcp/default": 413, "/api/v2/default/import": 403, "/nowhere": 404,
	} {
		for _, header := range []string{"", "Connection: close\r\n"} {
			conn := w.send(postHead(path, len(body), header))
			if _, err := conn.Write(body); err != nil {
				t.Errorf("%s with %q: %v", path, header, err)
				continue
			}
			response, err := http.ReadResponse(bufio.NewReader(conn), nil)
			must(0, err)
			if _ = response.Body.Close(); response.StatusCode != status {
				t.Errorf("%s with %q: status %d, want %d", path, header, response.StatusCode, status)
			}
			_ = conn.Close()
		}
	}
}

func TestEndlessBodyIsCutOff(t *testing.T) {
	conn, chunk := start(t, newService(t)).send(postHead(absorbPath, 1<<30, "")), make([]byte, 1<<20)
	for sent := 0; sent < 2*lingerBytes; sent += len(chunk) {
		if _, err := conn.Write(chunk); err != nil {
			return
		}
	}
	t.Error("the server went on reading")
}
