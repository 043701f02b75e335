package storetest

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const (
	// idleLimit is well under the time after which D1's engine drops a silent connection.
	idleLimit     = 2 * time.Second
	engineTimeout = 2 * time.Minute
)

// An engine is a run of scripts/engines/start. It ends with its standard input, so at the latest with this process.
type engine struct {
	pid    int // the script's
	input  io.Closer
	urls   []string // as printed, but for the "d1+" or "libsql+"
	exited chan struct{}
	log    bytes.Buffer // safe to read once it has exited
}

func startEngine(urls int, env []string, args ...string) (*engine, error) {
	command := exec.Command(startScript, args...)
	e := &engine{exited: make(chan struct{})}
	command.Env, command.Stderr = append(environment[:len(environment):len(environment)], env...), &e.log
	input, inputErr := command.StdinPipe()
	output, outputErr := command.StdoutPipe()
	err := errors.Join(inputErr, outputErr)
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("start the %s engine: %w", args[0], err)
	}
	e.pid, e.input = command.Process.Pid, input
	words := bufio.NewScanner(output)
	for words.Split(bufio.ScanWords); len(e.urls) < urls && words.Scan(); {
		_, url, _ := strings.Cut(words.Text(), "+")
		e.urls = append(e.urls, url)
	}
	go func() {
		_, _ = io.Copy(io.Discard, output)
		_ = command.Wait() // its log says more
		close(e.exited)
	}()
	if len(e.urls) < urls {
		return nil, fmt.Errorf("the %s engine did not start: %s", args[0], e.stop())
	}
	return e, nil
}

// environment is the process's before any test has moved HOME or emptied PATH.
var environment = os.Environ()

// startScript is found before any test has changed directory. The source's own path is lost to -trimpath.
var startScript = findUpwards("scripts/engines/start")

func findUpwards(name string) string {
	for dir, _ := os.Getwd(); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			return filepath.Join(dir, name)
		}
	}
	return name
}

func (e *engine) stop() (log string) {
	_ = e.input.Close()
	<-e.exited
	return e.log.String()
}

// A reply is an engine's answer.
type reply struct {
	status int
	body   []byte
}

// A forwarder hands a request to an engine. It cannot be cancelled, as a request on its way cannot.
type forwarder func(authorization string, body []byte) (reply, error)

var engineTransport = &http.Transport{MaxIdleConnsPerHost: 64, IdleConnTimeout: idleLimit, DisableCompression: true}

func post(url string) forwarder { return postThrough(engineTransport, url) }

func postThrough(transport http.RoundTripper, url string) forwarder {
	return func(authorization string, body []byte) (reply, error) {
		request, err := http.NewRequest(http.MethodPost, url, bytes.NewReader(body))
		if err != nil {
			return reply{}, err
		}
		request.Header = http.Header{"Authorization": {authorization}, "Content-Type": {"application/json"}, "Accept-Encoding": {"identity"}}
		response, err := (&http.Client{Transport: transport, Timeout: engineTimeout}).Do(request)
		if err != nil {
			return reply{}, err
		}
		defer response.Body.Close()
		body, err = io.ReadAll(response.Body)
		return reply{response.StatusCode, body}, err
	}
}
