package hook

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// stateLife is how long the files of a conversation are kept after their last change.
const stateLife = 30 * 24 * time.Hour

// A Conversation is what the hooks keep of one between their runs. The zero value keeps nothing.
type Conversation struct {
	given journal[int64] // the memories that it has been shown
	tasks journal[task]
}

// ConversationOf returns the input's conversation, whose files are in dir. A subagent has its own.
func ConversationOf(dir string, input Input) Conversation {
	if dir == "" || input.SessionID == "" {
		return Conversation{}
	}
	path := filepath.Join(dir, fmt.Sprintf("%.16x", sha256.Sum256([]byte(input.SessionID+"\x00"+input.Subagent))))
	return Conversation{journal[int64](path + ".given"), journal[task](path + ".tasks")}
}

// Begin forgets what the conversation was given, unless it is resumed with all that it had.
func (c Conversation) Begin(input Input) error {
	if c.given == "" || input.Source == "resume" {
		return nil
	}
	removeOld(filepath.Dir(string(c.given)), stateLife)
	if err := os.Remove(string(c.given)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func removeOld(dir string, life time.Duration) {
	files, _ := os.ReadDir(dir)
	for _, file := range files {
		if info, err := file.Info(); err == nil && time.Since(info.ModTime()) > life {
			_ = os.Remove(filepath.Join(dir, file.Name()))
		}
	}
}

// A journal is the path of a file of JSON lines, to which several hooks may add at once.
type journal[T any] string

func (j journal[T]) read() (values []T) {
	data, _ := os.ReadFile(string(j))
	for line := range bytes.Lines(data) {
		var value T
		if json.Unmarshal(line, &value) == nil {
			values = append(values, value)
		}
	}
	return values
}

func (j journal[T]) add(values ...T) error {
	if j == "" || len(values) == 0 {
		return nil
	}
	var lines bytes.Buffer
	for _, value := range values {
		if err := json.NewEncoder(&lines).Encode(value); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(filepath.Dir(string(j)), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(string(j), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(lines.Bytes())
	return errors.Join(err, file.Close())
}
