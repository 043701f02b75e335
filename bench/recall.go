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

// recall imports the conversations with their dates, and asks their questions with threads and without.
func recall(l *lab) (missed error) {
	conversations, err := readConversations(l)
	if err != nil {
		return err
	}
	for _, row := range []struct {
		title   string
		threads bool
		target  float64
	}{{"without threads", false, 0.68}, {"with threads", true, 0.80}} {
		run, err := importedRun(l, conversations, row.threads)
		if err != nil {
			return err
		}
		fmt.Printf("%-16s recall@%d %.3f (target %.2f); search %s\n", row.title, locomoTopK, run.recall(), row.target, run.searches)
		if run.recall() < row.target {
			missed = errors.Join(missed, fmt.Errorf("%s, recall is under %.2f", row.title, row.target))
		}
	}
	return missed
}

func importedRun(l *lab, conversations []conversation, threads bool) (*locomoRun, error) {
	var stores []string
	for _, c := range conversations {
		stores = append(stores, c.store)
	}
	machine, err := l.newMachine(stores)
	for i := 0; err == nil && i < len(conversations); i++ {
		err = importConversation(l, machine, conversations[i], threads)
	}
	if err != nil {
		return nil, err
	}
	server, err := machine.Serve()
	if err != nil {
		return nil, err
	}
	defer server.Kill()
	run := &locomoRun{server: server}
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
