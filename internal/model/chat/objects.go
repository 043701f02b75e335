package chat

import (
	"bytes"
	"encoding/json"
	"strings"
)

// maxAnswerBytes and maxObjects bound the search for objects, which is quadratic.
const (
	maxAnswerBytes = 256 << 10
	maxObjects     = 256
)

// Objects returns the outermost JSON objects in an answer, compacted, whatever prose or fences
// surround them. It leaves out the model's thinking, and finds none in an answer past its bounds.
func Objects(answer string) (objects [][]byte) {
	rest := withoutThoughts(answer)
	if len(rest) > maxAnswerBytes {
		return nil
	}
	for tries := 0; strings.Contains(rest, "{"); tries++ {
		if tries == maxObjects {
			return nil
		}
		var object []byte
		if object, rest = nextObject(rest); object != nil {
			objects = append(objects, object)
		}
	}
	return objects
}

// withoutThoughts drops the model's drafts. A chat template may supply the opening tag, and a token limit may cut the closing one.
func withoutThoughts(content string) string {
	for _, tag := range []string{"think>", "thinking>"} {
		if end := strings.LastIndex(content, "</"+tag); end >= 0 {
			content = content[end:]
		}
		content, _, _ = strings.Cut(content, "<"+tag)
	}
	return content
}

// nextObject returns the object at the text's first brace, compacted, or nil if that starts none.
func nextObject(text string) (object []byte, rest string) {
	text = text[strings.IndexByte(text, '{'):]
	var raw json.RawMessage
	var compact bytes.Buffer
	if json.NewDecoder(strings.NewReader(text)).Decode(&raw) != nil || json.Compact(&compact, raw) != nil {
		return nil, text[1:]
	}
	return compact.Bytes(), text[len(raw):]
}
