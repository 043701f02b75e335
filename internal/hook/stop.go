package hook

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// The agent is asked after so many turns, or after one so long that its transcript grew by so much.
const (
	CaptureTurns = 6
	CaptureBytes = 300 << 10
	tallyLife    = 7 * 24 * time.Hour
)

const captureRequest = `Before you stop: if you have learned something since you last saved that a later conversation would need ` +
	`(a decision and its reason, a preference, a correction, a fact that was hard to find, an approach that failed), ` +
	`save it with memweir's memory_absorb, one self-contained fact a sentence, and no secrets. If there is nothing, just stop.`

// A tally is a conversation's progress since the agent was last asked.
type tally struct {
	Turns      int   `json:"turns"`
	Transcript int64 `json:"transcript_bytes"`
}

// Stop now and then asks the agent to save what it has learned, and otherwise returns nil. It keeps its count under dataDir.
func Stop(dataDir string, input Input) (output any, _ error) {
	if input.StopHookActive {
		return nil, nil
	}
	path := filepath.Join(dataDir, "capture", fmt.Sprintf("%.16x.json", sha256.Sum256([]byte(input.SessionID))))
	t, size := loadTally(path), int64(0)
	if info, err := os.Stat(input.TranscriptPath); err == nil {
		size = info.Size()
	}
	if t.Turns++; t.Turns >= CaptureTurns || size-t.Transcript >= CaptureBytes {
		t, output = tally{Transcript: size}, askToCapture(input)
	}
	return output, t.save(path)
}

// askToCapture keeps the turn going. Claude Code labels a block as a hook error, and Codex, whose input has a turn_id, takes nothing else.
func askToCapture(input Input) any {
	if input.TurnID != nil {
		return map[string]string{"decision": "block", "reason": captureRequest}
	}
	return addContext("Stop", captureRequest)
}

// loadTally starts anew where there is no readable tally, and then clears away the old ones.
func loadTally(path string) (t tally) {
	if data, err := os.ReadFile(path); err == nil && json.Unmarshal(data, &t) == nil {
		return t
	}
	removeOld(filepath.Dir(path), tallyLife)
	return tally{}
}

func (t tally) save(path string) error {
	data, err := json.Marshal(t)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}
