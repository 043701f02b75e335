package llm

import "encoding/json"

// replyText is a message's content. Some models send a list of parts, of which only the text counts, not the thinking.
type replyText string

func (t *replyText) UnmarshalJSON(data []byte) error {
	var parts []struct {
		Type string
		Text any
	}
	if json.Unmarshal(data, &parts) != nil {
		return json.Unmarshal(data, (*string)(t))
	}
	for _, part := range parts {
		if text, ok := part.Text.(string); ok && part.Type == "text" {
			*t += replyText(text)
		}
	}
	return nil
}
