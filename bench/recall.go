package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/memweir/memweir/smoke/rig"
)

// A recallRow is one way to store the conversations and to ask their questions.
type recallRow struct {
	title           string
	threads, rerank bool
	// sent turns go through /conversations, and must score no less than the row before.
	sent   bool
	target float64
}

func recall(l *lab) error {
	return recallRows(l, recallRow{title: "without threads", target: 0.73}, recallRow{title: "with threads", threads: true, target: 0.82},
		recallRow{title: "as conversations", sent: true})
}

func rerankedRecall(l *lab) error {
	return recallRows(l, recallRow{title: "without threads", rerank: true, target: 0.73},
		recallRow{title: "with threads", threads: true, rerank: true, target: 0.82})
}

// recallRows stores the conversations with their dates, and asks their questions over the v2 API.
func recallRows(l *lab, rows ...recallRow) (missed error) {
	conversations, err := readConversations(l)
	if err != nil {
		return err
	}
	var before float64
	for _, row := range rows {
		run, err := recallRun(l, conversations, row)
		if err != nil {
			return err
		}
		if row.sent {
			row.target = before
		}
		before = run.recall()
		fmt.Printf("%-16s recall@%d %.4f (target %.4f); search %s\n", row.title, locomoTopK, run.recall(), row.target, run.searches)
		if run.recall() < row.target {
			missed = errors.Join(missed, fmt.Errorf("%s, recall is under %.4f", row.title, row.target))
		}
	}
	return missed
}

func searchV2(server *rig.Server, rerank bool) searcher {
	return func(store, query string, limit int) (rig.Found, error) {
		var answer struct {
			rig.Found
			Reranked bool
		}
		err := server.Post("/api/v2/"+store+"/search", map[string]any{"query": query, "limit": limit, "rerank": rerank}, &answer)
		if err == nil && answer.Reranked != rerank {
			err = fmt.Errorf("the server could not rerank:\n%s", server.Log())
		}
		return answer.Found, err
	}
}

func recallRun(l *lab, conversations []conversation, row recallRow) (*locomoRun, error) {
	var stores []string
	for _, c := range conversations {
		stores = append(stores, c.store)
	}
	machine, err := l.newMachine(stores)
	if err == nil {
		machine.Setenv("MEMWEIR_EMBEDDING_MODEL", l.model)
	}
	for i := 0; err == nil && !row.sent && i < len(conversations); i++ {
		err = importConversation(l, machine, conversations[i], row.threads)
	}
	if err != nil {
		return nil, err
	}
	server, err := machine.Serve()
	if err != nil {
		return nil, err
	}
	defer server.Kill()
	run := &locomoRun{server: server, search: searchV2(server, row.rerank)}
	for _, c := range conversations {
		if row.sent {
			if err := sendConversation(server, c); err != nil {
				return nil, err
			}
		}
		refs := map[int64]string{}
		for i, turn := range c.turns { // an empty store numbers the turns from 1
			refs[int64(i+1)] = fmt.Sprint(turn.Metadata["ref"])
		}
		if err := run.ask(c, refs); err != nil {
			return nil, err
		}
	}
	return run, server.Stop()
}

func importConversation(l *lab, machine *rig.Machine, c conversation, threads bool) error {
	var lines bytes.Buffer
	for _, turn := range c.turns {
		if turn.Metadata = maps.Clone(turn.Metadata); !threads {
			delete(turn.Metadata, "thread")
		}
		if err := json.NewEncoder(&lines).Encode(turn); err != nil {
			return err
		}
	}
	file := filepath.Join(l.scratch, c.store+".jsonl")
	if err := os.WriteFile(file, lines.Bytes(), 0o600); err != nil {
		return err
	}
	_, err := machine.Run("import", file, "--strategy", "append", "--store", c.store)
	return err
}

// sendConversation sends each thread in one request, with the speakers' names apart from their words.
func sendConversation(server *rig.Server, c conversation) error {
	var messages []map[string]any
	for i, turn := range c.turns {
		name, text, _ := strings.Cut(turn.Content, ": ")
		messages = append(messages, map[string]any{"role": "user", "name": name, "content": text, "at": turn.CreatedAt, "id": turn.Metadata["ref"]})
		thread := turn.Metadata["thread"]
		if i+1 < len(c.turns) && c.turns[i+1].Metadata["thread"] == thread {
			continue
		}
		var answer struct {
			TurnIDs []int64 `json:"turn_ids"`
		}
		if err := server.Post("/api/v2/"+c.store+"/conversations", map[string]any{"thread": thread, "messages": messages}, &answer); err != nil {
			return err
		}
		if len(answer.TurnIDs) != len(messages) {
			return fmt.Errorf("%s, thread %v: %d messages became %d turns", c.store, thread, len(messages), len(answer.TurnIDs))
		}
		messages = nil
	}
	return nil
}
