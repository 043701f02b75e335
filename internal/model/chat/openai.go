package chat

import "context"

// postOpenAI sends no temperature or token limit, since some models refuse each of them.
func (m *Model) postOpenAI(ctx context.Context, r Request) (string, error) {
	messages := []message{{"user", r.User}}
	if r.System != "" {
		messages = []message{{"system", r.System}, {"user", r.User}}
	}
	body := map[string]any{"model": m.options.Model, "messages": messages}
	if r.Schema != "" {
		body["response_format"] = map[string]any{
			"type": "json_schema", "json_schema": map[string]any{"name": "answer", "strict": true, "schema": r.Schema},
		}
	}
	var reply struct {
		Choices []struct {
			FinishReason any `json:"finish_reason"`
			Message      struct {
				Content content
				Refusal any
			}
		}
	}
	if err := m.client.Post(ctx, "chat/completions", body, &reply); err != nil || len(reply.Choices) == 0 {
		return "", err
	}
	choice := reply.Choices[0]
	switch refusal, _ := choice.Message.Refusal.(string); {
	case refusal != "", choice.FinishReason == "content_filter":
		return "", errRefused
	case choice.FinishReason == "length":
		return string(choice.Message.Content), ErrCutShort
	}
	return string(choice.Message.Content), nil
}
