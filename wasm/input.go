package wasm

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"time"
)

// onWire returns the input as the ABI promises it: no null list or object, and times in whole UTC seconds.
func (in GateInput) onWire() GateInput {
	in.Now, in.Config = wireTime(in.Now), orEmptyObject(in.Config)
	in.Judge.Verdict = cmp.Or(in.Judge.Verdict, "none")
	in.Old, in.New = in.Old.onWire(), in.New.onWire()
	return in
}

func (in ProjectInput) onWire() ProjectInput {
	in.Now, in.Config = wireTime(in.Now), orEmptyObject(in.Config)
	in.Projects, in.Memory = append([]string{}, in.Projects...), in.Memory.onWire()
	if in.Hints == nil {
		in.Hints = map[string]string{}
	}
	return in
}

func (m Memory) onWire() Memory {
	m.Tags, m.Metadata, m.CreatedAt = append([]string{}, m.Tags...), orEmptyObject(m.Metadata), wireTime(m.CreatedAt)
	return m
}

func wireTime(t time.Time) time.Time { return t.UTC().Truncate(time.Second) }

func orEmptyObject(value json.RawMessage) json.RawMessage {
	value = bytes.TrimSpace(value)
	if len(value) == 0 || string(value) == "null" {
		return json.RawMessage("{}")
	}
	return value
}

func encode(in any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(in); err != nil {
		return nil, fmt.Errorf("the module's input cannot be written as JSON: %w", err)
	}
	// The encoder repairs strings, but copies config and metadata as they are.
	return bytes.ToValidUTF8(bytes.TrimSpace(out.Bytes()), []byte("\uFFFD")), nil
}
