package transfer

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/memweir/memweir/internal/memory"
)

// maxConversationBytes bounds the one conversation of an export that is in RAM at a time.
const maxConversationBytes = 128 << 20

// recognizeExport goes by the fields of the first objects, as far as their first megabytes show them.
func recognizeExport(text io.Reader) *chatReader {
	const mostBytes, mostObjects = 4 << 20, 5
	decoder := json.NewDecoder(io.LimitReader(text, mostBytes))
	for objects := 0; objects < mostObjects; {
		token, err := decoder.Token()
		if err != nil {
			break
		}
		if token != json.Delim('{') {
			continue
		}
		objects++
		switch names := fieldNames(decoder); {
		case slices.ContainsFunc(names, marksMemories):
			return nil
		case slices.Contains(names, "mapping"):
			return &chatReader{ChatGPT, exportOf(readChatGPT)}
		case slices.Contains(names, "chat_messages"):
			return &chatReader{ClaudeAI, exportOf(readClaudeAI)}
		}
	}
	return nil
}

// fieldNames reads the object that has just opened, up to any error.
func fieldNames(decoder *json.Decoder) (names []string) {
	for decoder.More() {
		key, _ := decoder.Token()
		name, isName := key.(string)
		if names = append(names, name); !isName || decoder.Decode(new(json.RawMessage)) != nil {
			break
		}
	}
	return names
}

// exportOf returns the reader of conversations that come in lists, or one after another.
func exportOf[T any](read func(*converter, *T)) func(*converter, func() io.Reader) error {
	return func(c *converter, text func() io.Reader) error {
		limit := &io.LimitedReader{R: text(), N: maxConversationBytes}
		r := &multilineReader{decoder: json.NewDecoder(limit), limit: limit}
		for number := 1; ; number++ {
			conversation := new(T)
			limit.N = maxConversationBytes
			err := r.passBrackets()
			if err == nil {
				err = unlessMistyped(r.decoder.Decode(conversation))
			}
			switch {
			case err == nil:
				read(c, conversation)
			case limit.N <= 0:
				return memory.Invalid("file", "its conversation %d is longer than %d MB", number, maxConversationBytes>>20)
			case errors.Is(err, io.EOF) && !r.inArray, !r.inArray && endsInPadding(r):
				return nil
			case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
				return memory.Invalid("file", "it ends too soon, in conversation %d; download the export again", number)
			case errors.As(err, new(*json.SyntaxError)):
				return memory.Invalid("file", "its JSON breaks in conversation %d: %v", number, err)
			default:
				return fmt.Errorf("read the copy of the file: %w", err)
			}
		}
	}
}

func endsInPadding(r *multilineReader) bool {
	rest, _ := io.ReadAll(io.LimitReader(io.MultiReader(r.decoder.Buffered(), r.limit), sniffBytes))
	return len(rest) < sniffBytes && isPadding(rest)
}

// branchTo returns the keys from the root to the leaf. It stops at a key that is missing or comes again.
func branchTo(leaf string, parentOf func(key string) (parent string, exists bool)) (keys []string) {
	seen := map[string]bool{}
	for key := leaf; !seen[key]; {
		parent, exists := parentOf(key)
		if !exists {
			break
		}
		seen[key], keys, key = true, append(keys, key), parent
	}
	slices.Reverse(keys)
	return keys
}

// unnamedThread names a conversation that has no id by what does not change as it grows.
func unnamedThread(created chatTime, firstID, title string) string {
	if isGlobalID(firstID) {
		return firstID
	}
	return fmt.Sprintf("%s@%d", withinBytes(title, maxNameBytes-30), created.UnixMicro())
}
