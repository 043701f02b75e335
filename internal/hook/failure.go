package hook

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/memweir/memweir/internal/lazy"
	"github.com/memweir/memweir/internal/memory"
)

// exitHeader starts the output of a Claude Code command that failed, and of Codex's patches and some of its commands.
var exitHeader = lazy.Regexp(`^(?:Chunk ID: .*\n)?(?:Wall time: .*\n)?(?:Exit code:?|Process exited with code) (-?\d+)\n?` +
	`(?:(?:Wall time|Original token count|Total output lines): .*\n)*(?:Output:\n?)?`)

// failure says whether the tool call failed, with its exit status if that is known, and what it printed.
func (o observer) failure(kind string) (status, output string, failed bool) {
	failed, response := o.Event == "PostToolUseFailure" || field[bool](o.Response, "isError"), o.Response
	if o.Error != nil {
		response = o.Error
	}
	if !failed && kind != memory.KindCommand && kind != memory.KindEdit {
		return "", "", false
	}
	code, output, known := exitOf(response)
	if slices.Contains(shellTools, o.Tool) && o.TurnID != nil {
		if logged, found := exitInTranscript(o.TranscriptPath, o.ToolUseID); found {
			code, known = logged, true
		}
	}
	if known && code != 0 {
		return fmt.Sprint("Exit code ", code), output, true
	}
	return "", output, failed || o.Tool == patchTool && strings.HasPrefix(output, "apply_patch verification failed")
}

// exitOf reads a tool's response, which is a text, an object, or an object's JSON.
func exitOf(response any) (code int, output string, known bool) {
	output = field[string](response)
	if strings.HasPrefix(output, `{"output":`) && json.Unmarshal([]byte(output), &response) == nil {
		output = ""
	}
	if header := exitHeader().FindStringSubmatch(output[:min(len(output), windowBytes)]); header != nil {
		code, _ = strconv.Atoi(header[1]) // one beyond an int comes back as the largest
		return code, output[len(header[0]):], true
	}
	code = int(cmp.Or(field[float64](response, "exit_code"), field[float64](response, "metadata", "exit_code")))
	parts := []string{output}
	for _, key := range []string{"output", "stdout", "stderr", "message"} {
		parts = append(parts, field[string](response, key))
	}
	for _, block := range field[[]any](response, "content") {
		parts = append(parts, field[string](block, "text"))
	}
	return code, strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n"), code != 0
}

// exitInTranscript finds a command's exit code, which Codex writes to its transcript before the hook runs and does not pass on.
func exitInTranscript(path, callID string) (code int, found bool) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || callID == "" {
		return 0, false
	}
	file, err := os.Open(path)
	if err != nil {
		return 0, false
	}
	defer file.Close()
	for _, size := range []int64{64 << 10, 4 << 20} { // The line also holds the command's output.
		end := make([]byte, min(size, info.Size()))
		if _, err := file.ReadAt(end, info.Size()-int64(len(end))); err != nil {
			break
		}
		for _, line := range slices.Backward(bytes.Split(end, []byte("\n"))) {
			var event struct {
				Payload struct {
					Item struct {
						ID       string `json:"id"`
						ExitCode *int   `json:"exit_code"`
					} `json:"item"`
				} `json:"payload"`
			}
			if !bytes.Contains(line, []byte(`"`+callID+`"`)) || json.Unmarshal(line, &event) != nil {
				continue
			}
			if item := event.Payload.Item; item.ID == callID && item.ExitCode != nil {
				return *item.ExitCode, true
			}
		}
	}
	return 0, false
}
