//go:build unix

package storetest

import (
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

func TestTursoRunsEachStatementOnceThoughFrozenAndResumed(t *testing.T) {
	server := startTurso(t)
	output := func(program string, args ...string) string {
		printed, err := exec.Command(program, args...).Output()
		if err != nil {
			t.Fatalf("%s: %v", program, err)
		}
		return strings.TrimSpace(string(printed))
	}
	pid, err := strconv.Atoi(output("pgrep", "-x", "-P", strconv.Itoa(server.engine.pid), "tursodb"))
	if err != nil {
		t.Fatal(err)
	}
	signal := func(signal syscall.Signal) {
		if err := syscall.Kill(pid, signal); err != nil {
			t.Fatal(err)
		}
	}
	_, conn := Open(t, newProxy(t, libSQLProtocol, server.forward))
	run := func(sql string) [][]string {
		rows, err := conn.Exec(t.Context(), sql)
		if err != nil {
			t.Fatal(err)
		}
		return rows
	}
	run(`CREATE TABLE t (v TEXT)`)
	const freezes = 5
	for range freezes {
		signal(syscall.SIGSTOP)
		for stopped := false; !stopped; {
			stopped = strings.HasPrefix(output("ps", "-o", "stat=", "-p", strconv.Itoa(pid)), "T")
		}
		signal(syscall.SIGCONT)
		run(`INSERT INTO t VALUES ('once')`)
	}
	if rows := run(`SELECT count(*) AS n FROM t`); rows[0][0] != fmt.Sprint(freezes) {
		t.Errorf("%d inserts left %s rows", freezes, rows[0][0])
	}
}
