package wasm

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/memweir/memweir/wasm/internal/sandbox"
)

// parseOutput reads a hook's output, and refuses whatever its schema does not allow.
func parseOutput(hook string, output []byte) (answer, reason string, err error) {
	key, read := "verdict", readVerdict
	if hook == sandbox.Project {
		key, read = "project", readProject
	}
	fields, err := readFields(output, key)
	if err == nil {
		answer, err = read(fields[key])
	}
	if err != nil {
		return "", "", fmt.Errorf("the module's output %w; it was %.80q", err, output)
	}
	reason, _ = fields["reason"].(string)
	return answer, reason, nil
}

// readFields reads an object that has key and perhaps a reason. It goes token by token
// because json.Unmarshal accepts repeated keys, and keys in any case.
func readFields(output []byte, key string) (map[string]any, error) {
	if !utf8.Valid(output) {
		return nil, errors.New("is not UTF-8")
	}
	decoder := json.NewDecoder(bytes.NewReader(output))
	if first, _ := decoder.Token(); !json.Valid(output) || first != json.Delim('{') {
		return nil, errors.New("is not one JSON object")
	}
	fields := map[string]any{}
	for decoder.More() {
		token, _ := decoder.Token() // valid JSON has a key here
		name, _ := token.(string)
		var value any
		err := decoder.Decode(&value)
		_, repeated := fields[name]
		_, isText := value.(string)
		switch {
		case name != key && name != "reason":
			return nil, fmt.Errorf("has the field %.40q, but may have only %s and reason", name, key)
		case repeated:
			return nil, fmt.Errorf("has %s twice", name)
		case err != nil || !isText && (name != "project" || value != nil):
			return nil, fmt.Errorf("has a %s that is not a string", name)
		}
		fields[name] = value
	}
	if _, found := fields[key]; !found {
		return nil, fmt.Errorf("has no %s", key)
	}
	return fields, nil
}

func readVerdict(value any) (string, error) {
	switch verdict, _ := value.(string); verdict {
	case "veto", "approve", "pass":
		return verdict, nil
	}
	return "", errors.New("has a verdict other than veto, approve or pass")
}

func readProject(value any) (string, error) {
	if value == "" {
		return "", errors.New("has an empty project, where null means none")
	}
	project, _ := value.(string)
	return project, nil
}
