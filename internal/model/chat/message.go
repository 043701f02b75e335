package chat

import (
	"encoding/json"
	"strings"
)

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// content is the text of an answer. It arrives as a string; as a list of parts, of which only
// the text counts, not the thinking; or, under a schema, as the object that was asked for.
type content string

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] == '{' {
		*c = content(data)
		return nil
	}
	var parts []struct {
		Type string
		Text any
	}
	if json.Unmarshal(data, &parts) != nil {
		return json.Unmarshal(data, (*string)(c))
	}
	var joined strings.Builder
	for _, part := range parts {
		if text, ok := part.Text.(string); ok && part.Type == "text" {
			joined.WriteString(text)
		}
	}
	*c = content(joined.String())
	return nil
}
