package hook

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/hints"
	"github.com/memweir/memweir/internal/lazy"
	"github.com/memweir/memweir/internal/memory"
)

const (
	maxFiles, maxPathBytes = 40, 512
	maxSessionIDBytes      = 200
)

var (
	shellTools = []string{"Bash", "PowerShell", "shell", "shell_command", "local_shell", "exec_command"}
	editTools  = []string{"Edit", "MultiEdit", "Write", "NotebookEdit", patchTool}
	// pathKeys are the arguments in which tools take a file.
	pathKeys = []string{"file_path", "notebook_path", "path"}

	patchedFile = lazy.Regexp(`(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$`)
	// ownTool also matches a plugin's name for the server, and ownCommand a command that is only memweir's.
	ownTool    = lazy.Regexp(`^mcp__(\w+_)?memweir__|^mcp__.+__memory_`)
	ownCommand = lazy.Regexp(`^\s*(\S*/)?memweir\s[^;&\n]*$`)
)

const patchTool = "apply_patch"

// sessionID is the agent's own, unless that is too long to store.
func sessionID(input Input) string {
	if len(input.SessionID) > maxSessionIDBytes {
		return fmt.Sprintf("%x", sha256.Sum256([]byte(input.SessionID)))
	}
	return input.SessionID
}

// Observe returns the request that records an event, and false if there is nothing to record. The request holds no
// secret and no content of a file, so it may be written to disk. The caller adds the agent's name and the origin.
func Observe(input Input, c Conversation) (_ api.ObserveRequest, worthKeeping bool) {
	request, now := api.ObserveRequest{Session: sessionID(input)}, time.Now().UTC()
	if strings.TrimSpace(request.Session) == "" {
		return request, false
	}
	if input.Event == "SessionEnd" {
		request.EndedAt = now
		return request, true
	}
	tree := hints.TreeAt(cmp.Or(input.Cwd, "."))
	o := observer{input, c, tree, newScrubber(tree)}.observation()
	o.ID, o.At = rand.Text(), now.Format(time.RFC3339Nano)
	request.Observations = []api.SentObservation{o}
	return request, o.Text != "" || o.Kind == memory.KindTodos
}

type observer struct {
	Input
	conversation Conversation
	tree         hints.Tree
	scrub        scrubber
}

// observation is zero for an event that is not recorded.
func (o observer) observation() api.SentObservation {
	switch {
	case o.isPrompt():
		text := o.scrub.prompt(o.Prompt)
		return api.SentObservation{Kind: memory.KindPrompt, Text: text, Files: o.mentioned(text)}
	case o.Event != "PostToolUse" && o.Event != "PostToolUseFailure" && o.Event != "":
	case o.Tool == "" || o.Interrupted || field[bool](o.Response, "interrupted") || ownTool().MatchString(o.Tool):
	default:
		return o.toolUse()
	}
	return api.SentObservation{}
}

func (o observer) toolUse() api.SentObservation {
	seen, private := o.attempt()
	status, output, failed := o.failure(seen.Kind)
	switch {
	case !failed && slices.Contains(todoTools, o.Tool):
		return o.todos()
	case !failed || seen.Text == "":
		return seen
	case private && output != "":
		output = withheld
	default:
		output = o.scrub.output(output, textChars-len(status+"\n"))
	}
	seen.Kind, seen.Error = memory.KindFailure, strings.TrimSpace(status+"\n"+output)
	return seen
}

// attempt describes what the tool was asked, in the same words whether or not it failed. private says that its output may hold secrets.
func (o observer) attempt() (_ api.SentObservation, private bool) {
	line := commandLine(o.ToolInput)
	isShell := slices.Contains(shellTools, o.Tool)
	isPatch := o.Tool == patchTool || isShell && strings.HasPrefix(line, patchTool)
	if isShell && !isPatch {
		if ownCommand().MatchString(head(line, windowBytes)) {
			return api.SentObservation{}, false
		}
		text, private := o.scrub.command(line)
		return api.SentObservation{Kind: memory.KindCommand, Text: text, Files: o.mentioned(text)}, private
	}
	seen, tool := api.SentObservation{Kind: memory.KindTool}, o.Tool
	var paths []string
	for _, key := range pathKeys {
		paths = append(paths, field[string](o.ToolInput, key))
	}
	switch {
	case isPatch:
		seen.Kind, tool = memory.KindEdit, patchTool
		for _, match := range patchedFile().FindAllStringSubmatch(line, maxFiles) {
			paths = append(paths, strings.TrimSpace(match[1]))
		}
	case slices.Contains(editTools, o.Tool):
		seen.Kind = memory.KindEdit
	case o.Tool == "Read":
		seen.Kind = memory.KindRead
	}
	seen.Files = o.relative(paths)
	seen.Text = o.scrub.text(tool + " " + strings.Join(seen.Files, " "))
	arguments, _ := json.Marshal(o.ToolInput) // it was decoded from JSON
	return seen, len(secretFilesIn(strings.Join(paths, " ")+" "+head(string(arguments), windowBytes))) > 0
}

// commandLine returns a shell's command or a patch. Some versions of Codex give a command as a list, such as bash -lc LINE.
func commandLine(arguments any) string {
	list := api.Each(field[[]any](arguments, "command"), func(word any) string { return field[string](word) })
	if len(list) == 3 && (list[1] == "-c" || list[1] == "-lc") {
		list = list[2:]
	}
	return cmp.Or(strings.Join(list, " "), field[string](arguments, "command"), field[string](arguments, "cmd"),
		field[string](arguments, "input"), field[string](arguments, "patch"), field[string](arguments))
}

// relative returns each path once, from the top of the tree.
func (o observer) relative(paths []string) (files []string) {
	for _, path := range paths {
		if path == "" || len(path) > maxPathBytes || len(files) == maxFiles {
			continue
		}
		file, _ := o.tree.Relative(memory.WithoutPrivate(path))
		if file = redact(file); file != "" && file != "." && !slices.Contains(files, file) {
			files = append(files, file)
		}
	}
	return files
}

// mentioned returns the files of the tree that a short text names.
func (o observer) mentioned(text string) []string {
	return o.relative(slices.DeleteFunc(words(text), func(word string) bool {
		file, inside := o.tree.Relative(word)
		info, err := os.Stat(filepath.Join(o.tree.Top, file))
		return !inside || err != nil || !info.Mode().IsRegular()
	}))
}
