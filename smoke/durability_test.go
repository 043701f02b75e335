package smoke

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/memweir/memweir/smoke/rig"
)

const clients = 8

// numbered is the nth of a series of absorbs, each with two facts of its own.
func numbered(n int) rig.Absorb {
	return request(fmt.Sprint("key-", n), fmt.Sprintf("Parcel %d left the depot", n), fmt.Sprintf("Invoice %d was paid", n))
}

// A ledger holds the answers that clients got, by the number of the absorb.
type ledger struct {
	mu      sync.Mutex
	answers map[int]rig.Absorbed
}

func newLedger() *ledger { return &ledger{answers: map[int]rig.Absorbed{}} }

// record fails the test if the absorb got another answer before. It returns the number of absorbs answered.
func (l *ledger) record(t *testing.T, n int, answer rig.Absorbed) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	if earlier, ok := l.answers[n]; ok && !reflect.DeepEqual(earlier, answer) {
		t.Errorf("absorb %d was answered %+v, then %+v", n, earlier, answer)
	}
	l.answers[n] = answer
	return len(l.answers)
}

// audit wants every answer to name both its facts. So a retry that was planned
// anew, and saved only by the check for duplicates, fails too.
func (l *ledger) audit(t *testing.T, contents map[int64]string) {
	t.Helper()
	for n, answer := range l.answers {
		var got []string
		for _, id := range answer.IDs {
			got = append(got, contents[id])
		}
		if want := numbered(n).Facts; !slices.Equal(got, want) {
			t.Errorf("absorb %d was answered %+v, which holds %q, want %q", n, answer, got, want)
		}
	}
}

// sendAll sends the first count absorbs from concurrent clients. Each client stops at its first error.
func sendAll(server *rig.Server, count int, answered func(n int, answer rig.Absorbed)) error {
	var group sync.WaitGroup
	failures := make([]error, clients)
	for client := range clients {
		group.Go(func() {
			for n := client; n < count && failures[client] == nil; n += clients {
				var answer rig.Absorbed
				if answer, failures[client] = server.Absorb(store, numbered(n)); failures[client] == nil {
					answered(n, answer)
				}
			}
		})
	}
	group.Wait()
	return errors.Join(failures...)
}

func TestSIGKILLLosesNoAcknowledgedFact(t *testing.T) {
	const absorbs = 240
	machine, book := withoutJudge(newMachine(t)), newLedger()
	for _, killAt := range []int{20, 70, 130} {
		server := serve(t, machine)
		err := sendAll(server, absorbs, func(n int, answer rig.Absorbed) {
			if book.record(t, n, answer) >= killAt {
				server.Kill()
			}
		})
		if _, refused := errors.AsType[*rig.Refusal](err); err == nil || refused || len(book.answers) < killAt {
			t.Fatalf("want the kill to cut clients off after %d answers, got %d and: %v", killAt, len(book.answers), err)
		}
		contents := stored(t, machine)
		book.audit(t, contents)
		wantWholeAbsorbs(t, contents, absorbs)
	}

	check(t, sendAll(serve(t, machine), absorbs, func(n int, answer rig.Absorbed) { book.record(t, n, answer) }))
	contents := stored(t, machine)
	book.audit(t, contents)
	if len(contents) != 2*absorbs {
		t.Errorf("%d memories are stored, want %d", len(contents), 2*absorbs)
	}
}

func wantWholeAbsorbs(t *testing.T, contents map[int64]string, count int) {
	t.Helper()
	texts := slices.Collect(maps.Values(contents))
	for n := range count {
		if facts := numbered(n).Facts; slices.Contains(texts, facts[0]) != slices.Contains(texts, facts[1]) {
			t.Errorf("half of absorb %d is stored", n)
		}
	}
}

// Both servers get every key at about the same time, while commands write too.
func TestProcessesOnOneFileLoseNothing(t *testing.T) {
	const absorbs = 120
	machine, book := withoutJudge(newMachine(t)), newLedger()
	servers := []*rig.Server{serve(t, machine), serve(t, machine)}
	var group sync.WaitGroup
	failures := make([]error, len(servers))
	for i, server := range servers {
		group.Go(func() {
			failures[i] = sendAll(server, absorbs, func(n int, answer rig.Absorbed) { book.record(t, n, answer) })
		})
	}
	_, err := machine.Run("absorb", backupFact)
	group.Wait()
	check(t, errors.Join(err, errors.Join(failures...)))

	contents := stored(t, machine)
	book.audit(t, contents)
	if len(contents) != 2*absorbs+1 {
		t.Errorf("%d memories are stored, want %d", len(contents), 2*absorbs+1)
	}
	for _, server := range servers {
		wantFirst(t, server, "where do backups go", backupFact)
	}
}

// "100 Continue" shows that the server has accepted the request, whose body then comes after the signal.
func TestSIGTERMFinishesAcceptedWrites(t *testing.T) {
	machine := newMachine(t)
	server := serve(t, machine)
	body, err := json.Marshal(request("last", backupFact))
	check(t, err)
	conn, err := net.Dial("tcp", strings.TrimPrefix(server.URL, "http://"))
	check(t, err)
	defer conn.Close()
	check(t, conn.SetDeadline(time.Now().Add(time.Minute)))
	replies := bufio.NewReader(conn)
	exchange := func(text string, wantStatus int) {
		t.Helper()
		_, err := io.WriteString(conn, text)
		check(t, err)
		response, err := http.ReadResponse(replies, nil)
		check(t, err)
		defer response.Body.Close()
		if response.StatusCode != wantStatus {
			t.Fatalf("got %s, want %d", response.Status, wantStatus)
		}
	}

	exchange(fmt.Sprintf("POST /api/v1/%s/absorb HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\n"+
		"Content-Length: %d\r\nExpect: 100-continue\r\n\r\n", store, conn.RemoteAddr(), server.Token, len(body)), http.StatusContinue)
	check(t, server.Terminate())
	check(t, server.AwaitLog("shutting down"))
	exchange(string(body), http.StatusOK)
	check(t, server.Wait())
	if contents := stored(t, machine); len(contents) != 1 || contents[1] != backupFact {
		t.Errorf("the store holds %v", contents)
	}
}
