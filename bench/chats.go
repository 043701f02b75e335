package main

import (
	"archive/zip"
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/uuid"
)

const (
	chatsStore = "chats"
	// mostImportMB bounds an import's peak resident memory, and mostGrowthMB what it may add from a tenth of the file to all of it.
	mostImportMB = 256
	mostGrowthMB = 96
)

// chatRuns are what is measured. A server's second run is not: it holds the store's snapshot, as it does for a search.
var chatRuns = []string{"command, first run", "command, second run", "server, first run"}

// importChats measures the peak memory of importing a ChatGPT export, without an embedding model.
func importChats(l *lab) error {
	if l.exportMB < 10 {
		return errors.New("-export starts at 10")
	}
	tenth, err := l.chatPeaks(l.exportMB / 10)
	if err != nil {
		return err
	}
	whole, err := l.chatPeaks(l.exportMB)
	if err != nil {
		return err
	}
	for i, run := range chatRuns {
		if whole[i] > mostImportMB || whole[i]-tenth[i] > mostGrowthMB {
			err = errors.Join(err, fmt.Errorf("%s: %d MB, and %d MB for a tenth; the target is at most %d MB, and %d MB more", run, whole[i], tenth[i], mostImportMB, mostGrowthMB))
		}
	}
	return err
}

// chatPeaks returns the megabytes of each of chatRuns.
func (l *lab) chatPeaks(megabytes int) (peaks []int64, _ error) {
	path := filepath.Join(l.scratch, "export.zip")
	turns, err := writeExport(path, megabytes)
	if err != nil {
		return nil, err
	}
	fmt.Printf("%d MB, %d turns\n", megabytes, turns)
	note := func(state *os.ProcessState, report []byte, want int) error {
		var got struct{ Written int }
		if err := json.Unmarshal(report, &got); err != nil || got.Written != want {
			return fmt.Errorf("want %d turns written, got %s", want, report)
		}
		fmt.Printf("  %-20s peak %d MB, %.0f s of CPU\n", chatRuns[len(peaks)], peakMB(state), (state.UserTime() + state.SystemTime()).Seconds())
		peaks = append(peaks, peakMB(state))
		return nil
	}
	machine, err := l.newMachine([]string{chatsStore})
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(machine.Home)
	machine.Setenv("MEMWEIR_EMBEDDER", "none")
	for _, want := range []int{turns, 0} {
		command := machine.Command(machine.Binary, "import", path, "--json")
		report, err := command.CombinedOutput()
		if err != nil {
			return nil, fmt.Errorf("%w: %s", err, report)
		}
		if err := note(command.ProcessState, report[max(0, strings.IndexByte(string(report), '{')):], want); err != nil {
			return nil, err
		}
	}
	state, report, err := l.uploadExport(path)
	if err == nil {
		err = note(state, report, turns)
	}
	return peaks, err
}

// uploadExport sends the zip to a new server, and returns how that ended and its reply.
func (l *lab) uploadExport(path string) (*os.ProcessState, []byte, error) {
	server, err := l.serve("none", []string{chatsStore})
	if err != nil {
		return nil, nil, err
	}
	defer server.Kill()
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	request, err := http.NewRequest(http.MethodPost, server.URL+"/api/v2/"+chatsStore+"/import?strategy=merge", file)
	if err != nil {
		return nil, nil, err
	}
	request.Header.Set("Authorization", "Bearer "+server.Token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, nil, err
	}
	defer response.Body.Close()
	report, err := io.ReadAll(response.Body)
	err = errors.Join(err, server.Stop())
	return server.State(), report, err
}

// writeExport writes a zip whose conversations.json has that size, and returns its number of messages.
func writeExport(path string, megabytes int) (turns int, _ error) {
	goroot, err := goRoot()
	if err != nil {
		return 0, err
	}
	texts, err := commentsIn([]string{goroot}, 5000)
	if err != nil {
		return 0, err
	}
	file, err := os.Create(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	archive := zip.NewWriter(file)
	member, err := archive.Create("conversations.json")
	if err != nil {
		return 0, err
	}
	out, random := bufio.NewWriter(member), rand.New(rand.NewPCG(1, 2))
	for size, separator := 0, "["; size < megabytes*1e6; separator = "," {
		messages := 2 + 2*random.IntN(20)
		text, _ := json.Marshal(madeUpChat(random, texts, turns, messages)) // plain values always encode
		_, _ = out.WriteString(separator + string(text))                    // Flush reports a failure
		size, turns = size+len(text)+1, turns+messages
	}
	_ = out.WriteByte(']')
	return turns, errors.Join(out.Flush(), archive.Close())
}

// madeUpChat has questions of one passage and answers of up to twelve. Its messages are numbered from first.
func madeUpChat(random *rand.Rand, texts []string, first, messages int) any {
	type object = map[string]any
	id := func(kind string, n int) string { return uuid.NewSHA1(uuid.Nil, fmt.Append(nil, kind, n)).String() }
	parent := id("root", first)
	mapping := object{parent: object{"id": parent, "message": nil, "parent": nil}}
	for n := first; n < first+messages; n++ {
		role, passages := "user", make([]string, 1)
		if n%2 == 1 {
			role, passages = "assistant", make([]string, 1+random.IntN(12))
		}
		for i := range passages {
			passages[i] = texts[random.IntN(len(texts))]
		}
		key, at := id("message", n), time.Date(2024, 1, 1, 0, n, 0, 0, time.UTC)
		mapping[key] = object{"id": key, "parent": parent, "message": object{
			"id": key, "author": object{"role": role}, "recipient": "all", "create_time": at.Unix(), "status": "finished_successfully",
			"content": object{"content_type": "text", "parts": []string{strings.Join(passages, "\n\n")}},
		}}
		parent = key
	}
	return object{"id": id("chat", first), "title": fmt.Sprint("Chat ", first), "current_node": parent, "mapping": mapping}
}
