// Package relay lets a hook read through a running `memweir mcp`, which has the store and the model loaded.
//
// Each such process listens on a Unix socket, in a folder that only the user can enter. It greets a connection with one
// byte, reads one request as JSON, and answers. A process that does not greet at once is passed over.
package relay

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/memweir/memweir/internal/api"
)

const (
	// greetingTime is for all the processes together.
	greetingTime = 100 * time.Millisecond
	callTime     = 10 * time.Second
	// maxPathBytes is within every system's limit for a socket's path.
	maxPathBytes = 100
	suffixBytes  = 9
)

// offered are the operations that hooks need. None writes.
var offered = []*api.Operation{api.GetContext.Operation, api.GetHandoff.Operation}

// An Address is shared by the processes that would give the same answers.
type Address struct {
	Dir string
	// Name is short, and stands for the store, the caller and the version.
	Name string
}

// folder is Dir, unless that is too long for a socket.
func (a Address) folder() string {
	if len(filepath.Join(a.Dir, a.Name))+suffixBytes > maxPathBytes {
		return shortFolder(a.Dir)
	}
	return a.Dir
}

func (a Address) sockets(prefix string) (paths []string) {
	files, _ := os.ReadDir(a.folder())
	for _, file := range files {
		if strings.HasPrefix(file.Name(), prefix) {
			paths = append(paths, filepath.Join(a.folder(), file.Name()))
		}
	}
	return paths
}

type question struct {
	Operation string          `json:"operation"`
	Request   json.RawMessage `json:"request"`
}

type answer struct {
	Reply any        `json:"reply"`
	Error *api.Error `json:"error"`
}

// Listen makes the socket. The caller must pass it to Serve.
func Listen(a Address) (net.Listener, error) {
	if err := os.MkdirAll(a.folder(), 0o700); err != nil {
		return nil, err
	}
	if !isPrivate(a.folder()) {
		return nil, fmt.Errorf("%s is not a folder that only this user can enter", a.folder())
	}
	for _, path := range a.sockets("") { // of any name, as each version has its own
		removeIfDead(path)
	}
	return net.Listen("unix", filepath.Join(a.folder(), a.Name+"-"+rand.Text()[:suffixBytes-1]))
}

// removeIfDead spares a new socket, whose process may be about to listen.
func removeIfDead(path string) {
	if info, err := os.Lstat(path); err != nil || time.Since(info.ModTime()) < callTime {
		return
	}
	if conn, err := net.DialTimeout("unix", path, greetingTime); err == nil {
		_ = conn.Close()
	} else if errors.Is(err, syscall.ECONNREFUSED) {
		_ = os.Remove(path)
	}
}

// Serve answers through the client until ctx ends, and then removes the socket.
func Serve(ctx context.Context, listener net.Listener, client api.Client) {
	var calls sync.WaitGroup
	defer calls.Wait()
	defer listener.Close()
	defer context.AfterFunc(ctx, func() { _ = listener.Close() })()
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		calls.Go(func() { serve(ctx, conn, client) })
	}
}

func serve(ctx context.Context, conn net.Conn, client api.Client) {
	ctx, cancel := context.WithTimeout(ctx, callTime)
	defer cancel()
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	var q question
	if _, err := conn.Write([]byte{'\n'}); err != nil || json.NewDecoder(conn).Decode(&q) != nil {
		return
	}
	reply, err := q.run(ctx, client)
	a := answer{Reply: reply}
	if err != nil {
		a = answer{Error: api.ErrorOf(err)}
	}
	_ = json.NewEncoder(conn).Encode(a) // the hook may have given up
}

func (q question) run(ctx context.Context, client api.Client) (reply any, err error) {
	defer func() { // A hook's request must not end the agent's server.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	i := slices.IndexFunc(offered, func(op *api.Operation) bool { return op.Name == q.Operation })
	if i < 0 {
		return nil, fmt.Errorf("%w: a hook cannot ask for %.64q", api.ErrForbidden, q.Operation)
	}
	request, reply := reflect.New(offered[i].Request).Interface(), reflect.New(offered[i].Reply).Interface()
	if err := json.Unmarshal(q.Request, request); err != nil {
		return nil, err
	}
	return reply, client.Do(ctx, offered[i], request, reply)
}

// Find returns a client of the first process that greets, or nil.
func Find(ctx context.Context, a Address) api.Client {
	if !isPrivate(a.folder()) {
		return nil
	}
	sockets := a.sockets(a.Name + "-")
	greeted := make(chan api.Client, len(sockets))
	for _, path := range sockets {
		go func() {
			conn, err := socket(path).open(ctx, greetingTime)
			if err != nil {
				greeted <- nil
				return
			}
			_ = conn.Close()
			greeted <- socket(path)
		}()
	}
	for range sockets {
		if client := <-greeted; client != nil {
			return client
		}
	}
	return nil
}

// A socket is the api.Client of one process.
type socket string

// open returns a connection that has been greeted within the time.
func (s socket) open(ctx context.Context, within time.Duration) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, within)
	defer cancel()
	conn, err := new(net.Dialer).DialContext(ctx, "unix", string(s))
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	if _, err := conn.Read(make([]byte, 1)); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, nil
}

func (s socket) Do(ctx context.Context, op *api.Operation, request, reply any) error {
	encoded, err := json.Marshal(request)
	if err != nil {
		return err
	}
	conn, err := s.open(ctx, callTime)
	if err != nil {
		return err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	if err := json.NewEncoder(conn).Encode(question{op.Name, encoded}); err != nil {
		return err
	}
	a := answer{Reply: reply}
	if err := json.NewDecoder(conn).Decode(&a); err != nil {
		return err
	}
	if a.Error != nil {
		return a.Error
	}
	return nil
}
