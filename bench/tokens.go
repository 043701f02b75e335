package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/memweir/memweir/smoke/rig"
)

const (
	tokenizerPackage = "gpt-tokenizer@4.1.2"
	samplesPerKind   = 40
	englishKind      = "english"
)

var (
	vocabularies = []string{"r50k_base", "cl100k_base", "o200k_base"}
	tokenBudgets = []int{300, 400, 500, 600, 700, 800}
)

// tokens counts the tokens of text packs and of a tool's output, with real tokenizers. Each kind of text is a project.
func tokens(l *lab) error {
	kinds, err := kindsOfText()
	if err != nil {
		return err
	}
	machine, err := l.newMachine([]string{textsStore})
	if err != nil {
		return err
	}
	machine.Setenv("MEMWEIR_EMBEDDER", "none")
	var passages []passage
	for _, kind := range slices.Sorted(maps.Keys(kinds)) {
		for _, text := range kinds[kind] {
			passages = append(passages, passage{Content: text, Project: kind})
		}
	}
	if _, err := importPassages(machine, passages); err != nil {
		return err
	}
	fmt.Println("tokens in", vocabularies)
	return errors.Join(countToolOutput(machine), countPacks(machine, slices.Sorted(maps.Keys(kinds))))
}

func kindsOfText() (map[string][]string, error) {
	kinds := map[string][]string{}
	notes, err := readLines[languageNote](languageNotes)
	if err != nil {
		return nil, err
	}
	for _, n := range notes {
		kinds[n.Language] = append(kinds[n.Language], n.Note, n.Question)
	}
	stream := noteStream{live: map[int]string{}}
	if err := stream.read("test/notes-1.txt", "1"); err != nil {
		return nil, err
	}
	for _, turn := range stream.conversation().turns {
		kinds[englishKind] = append(kinds[englishKind], turn.Content)
	}
	goroot, err := goRoot()
	if err != nil {
		return nil, err
	}
	source, err := os.ReadFile(filepath.Join(goroot, "src", "slices", "zsortordered.go"))
	if err != nil {
		return nil, err
	}
	random := rand.New(rand.NewPCG(7, 8))
	for i := range samplesPerKind {
		kinds["go"] = append(kinds["go"], string(source[200*i:][:200]))
		kinds["hashes"] = append(kinds["hashes"], fmt.Sprintf("%016x%016x", random.Uint64(), random.Uint64()))
		kinds["digits"] = append(kinds["digits"], fmt.Sprint(random.Uint32(), random.Uint32(), random.Uint32()))
		kinds["emoji"] = append(kinds["emoji"], string([]rune{0x1f300 + random.Int32N(0x300), 0x1f300 + random.Int32N(0x300), 0x1f910 + random.Int32N(0xe0)}))
	}
	return kinds, nil
}

// countPacks prints the largest share of its budget that a pack of each kind really takes.
func countPacks(machine *rig.Machine, kinds []string) error {
	server, err := machine.Serve()
	if err != nil {
		return err
	}
	defer server.Kill()
	var packs []string
	for _, kind := range kinds {
		for _, budget := range tokenBudgets {
			var pack struct{ Text string }
			request := map[string]any{"project": kind, "format": "text", "limit": samplesPerKind, "budget_tokens": budget}
			if err := server.Post("/api/v2/"+textsStore+"/context", request, &pack); err != nil {
				return err
			}
			packs = append(packs, pack.Text)
		}
	}
	counts, err := countTokens(packs)
	if err != nil {
		return err
	}
	fullest := 0.0
	for k, kind := range kinds {
		shares := make([]float64, len(vocabularies))
		for b, budget := range tokenBudgets {
			for i, count := range counts[k*len(tokenBudgets)+b] {
				shares[i] = max(shares[i], float64(count)/float64(budget))
			}
		}
		fmt.Printf("  %s, the fullest pack over its budget: %.2f\n", kind, shares)
		fullest = max(fullest, slices.Max(shares))
	}
	var v verdict
	v.atMost("the fullest of all", fullest, 1)
	return v.missed
}

func countToolOutput(machine *rig.Machine) error {
	full, err := searchByTool(machine, "")
	if err != nil {
		return err
	}
	compact, err := searchByTool(machine, "compact")
	if err != nil {
		return err
	}
	var found struct {
		Results []struct {
			Memory struct {
				Text string `json:"content_preview"` // the notes are short enough to be whole
			}
		}
	}
	if err := json.Unmarshal([]byte(full), &found); err != nil || len(found.Results) != searchTopK {
		return fmt.Errorf("the search did not give %d notes: %s", searchTopK, full)
	}
	var notes []string
	for _, hit := range found.Results {
		notes = append(notes, hit.Memory.Text)
	}
	counts, err := countTokens([]string{strings.Join(notes, "\n"), full, compact})
	if err != nil {
		return err
	}
	fmt.Printf("  the notes alone: %d\n  JSON: %d\n  compact: %d\n", counts[0], counts[1], counts[2])
	var v verdict
	for i, name := range vocabularies {
		v.atMost("compact, times the notes, in "+name, float64(counts[2][i])/float64(counts[0][i]), 2)
	}
	return v.missed
}

// searchByTool returns the text of a search over stdio. output is a value of MEMWEIR_TOOL_OUTPUT.
func searchByTool(machine *rig.Machine, output string) (string, error) {
	machine.Setenv("MEMWEIR_TOOL_OUTPUT", output)
	transport := &sdk.CommandTransport{Command: machine.Command(machine.Binary, "mcp")}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "bench", Version: "1"}, nil).Connect(context.Background(), transport, nil)
	if err != nil {
		return "", err
	}
	defer session.Close()
	arguments := map[string]any{"query": "build, player, scene and test", "project": englishKind, "top_k": searchTopK}
	result, err := session.CallTool(context.Background(), &sdk.CallToolParams{Name: "memory_hybrid_search", Arguments: arguments})
	if err != nil {
		return "", err
	}
	return result.Content[0].(*sdk.TextContent).Text, nil
}

// countTokens returns each text's count in each of the vocabularies.
func countTokens(texts []string) (counts [][]int, err error) {
	folder, err := cachedFile(tokenizerPackage, func(path string) error {
		install := exec.Command("npm", "install", "--silent", "--no-save", "--prefix", path, tokenizerPackage)
		install.Stderr = os.Stderr
		return install.Run()
	})
	if err != nil {
		return nil, fmt.Errorf("install %s: %w", tokenizerPackage, err)
	}
	input, _ := json.Marshal(texts) // strings always encode
	node := exec.Command("node", append([]string{filepath.Join(peersFolder, "tokens.cjs")}, vocabularies...)...)
	node.Env = append(os.Environ(), "NODE_PATH="+filepath.Join(folder, "node_modules"))
	node.Stdin, node.Stderr = bytes.NewReader(input), os.Stderr
	output, err := node.Output()
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal(output, &counts)
	return counts, err
}
