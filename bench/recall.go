package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"

	"github.com/memweir/memweir/smoke/rig"
)

// A recallRow is one way to store the conversations and to ask their questions.
type recallRow struct {
	title           string
	threads, rerank bool
	target          float64
}

func recall(l *lab) error {
	return recallRows(l, recallRow{title: "without threads", target: 0.68}, recallRow{title: "with threads", threads: true, target: 0.80})
}

func rerankedRecall(l *lab) error {
	return recallRows(l, recallRow{title: "without threads", rerank: true, target: 0.68},
		recallRow{title: "with threads", threads: true, rerank: true, target: 0.80})
}

// recallRows imports the conversations with their dates, and asks their questions over the v2 API.
func recallRows(l *lab, rows ...recallRow) (missed error) {
	conversations, err := readConversations(l)
	if err != nil {
		return err
	}
	for _, row := range rows {
		run, err := importedRun(l, conversations, row)
		if err != nil {
			return err
		}
		fmt.Printf("%-16s recall@%d %.4f (target %.2f); search %s\n", row.title, locomoTopK, run.recall(), row.target, run.searches)
		if run.recall() < row.target {
			missed = errors.Join(missed, fmt.Errorf("%s, recall is under %.2f", row.title, row.target))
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

func importedRun(l *lab, conversations []conversation, row recallRow) (*locomoRun, error) {
	var stores []string
	for _, c := range conversations {
		stores = append(stores, c.store)
	}
	machine, err := l.newMachine(stores)
	if err == nil {
		machine.Setenv("MEMWEIR_EMBEDDING_MODEL", l.model)
	}
	for i := 0; err == nil && i < len(conversations); i++ {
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
		refs := map[int64]string{}
		for i, turn := range c.turns { // an empty store numbers the lines from 1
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
