package hook

import (
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus/keyword"
	"github.com/memweir/memweir/internal/lazy"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/prompt"
)

// A prompt gets no more than this.
const (
	RecallMemories = 5
	RecallTokens   = 400
)

const (
	// wholePromptChars is the longest prompt that is one query. queryChars bounds each end of a longer one.
	wholePromptChars, queryChars = 500, 240
	// leastTokens are worth a further query.
	leastTokens = 100
	maxExcluded = 10_000
)

const recallPreamble = "From memweir, your long-term memory:\n"

// replies are the words that answer the agent or urge it on, and name no topic. The stop words are keyword's.
var replies = strings.Fields(`yes y yeah yep yup no n nope ok okay k sure fine good great nice cool perfect right correct exactly agreed alright
	thanks thank thx ty please hi hello hey go ahead continue proceed carry keep going next try retry stop wait done now
	sounds looks lgtm let lets s works worked one first second last option`)

var slashCommand = lazy.Regexp(`^/[\w:-]+(\s|$)`)

// Queries returns what to look up for a prompt, which is nothing if it has no topic. In a long one the
// request usually stands before or after what was pasted, so its last and its first line are a query each.
func Queries(input Input) []string {
	marker := memory.WithoutPrivate("<private>")
	text := strings.TrimSpace(strings.ReplaceAll(memory.WithoutPrivate(input.Prompt), marker, ""))
	if !input.isPrompt() || slashCommand().MatchString(head(text, queryChars)) {
		return nil
	}
	queries := []string{redact(head(text, windowBytes))}
	if utf8.RuneCountInString(queries[0]) > wholePromptChars || len(text) > windowBytes {
		first, last := lines(queries[0]), lines(redact(tail(text, windowBytes)))
		queries = slices.Compact([]string{lastChars(last[len(last)-1], queryChars), firstChars(first[0], queryChars)})
	}
	return slices.DeleteFunc(queries, func(query string) bool { return !hasTopic(query) })
}

// isPrompt reports whether the event is a prompt, and not a notice that the agent passes off as one.
func (input Input) isPrompt() bool {
	return (input.Event == "UserPromptSubmit" || input.Event == "" && input.Tool == "") && input.Source != "system"
}

// lines returns those that have a letter, or else one empty line.
func lines(text string) []string {
	found := slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return !strings.ContainsFunc(line, unicode.IsLetter) })
	if len(found) == 0 {
		return []string{""}
	}
	return found
}

func hasTopic(query string) bool {
	words := strings.FieldsFunc(strings.ToLower(query), func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",.!?;:", r) })
	rest := strings.Join(slices.DeleteFunc(words, func(word string) bool {
		return slices.Contains(replies, strings.NewReplacer("'", "", "’", "").Replace(word))
	}), " ")
	return utf8.RuneCountInString(rest) > 1 && keyword.HasTopic(rest)
}

// Recall gives the agent the memories, of the project or of none, that bear on the queries and are new to the conversation.
// It returns nil if there are none.
func Recall(ctx context.Context, client api.Client, project string, queries []string, c Conversation) (any, error) {
	var rows []string
	var ids []int64
	given := c.given.read()
	for _, query := range queries {
		budget := RecallTokens - prompt.Tokens(recallPreamble+strings.Join(append(rows, ""), "\n"))
		if len(ids) == RecallMemories || budget < leastTokens {
			break
		}
		exclude := slices.Concat(given, ids)
		pack, err := api.GetContext.Call(ctx, client, api.ContextRequest{
			Query: query, Limit: RecallMemories, BudgetTokens: budget, OnlyRelevant: true, WithoutHistory: true, Format: api.FormatText,
			Exclude: exclude[max(0, len(exclude)-maxExcluded):], WithUnfiled: project != "", Filter: api.Filter{Project: project},
		})
		if err != nil {
			return nil, err
		}
		// A pack may have more than its hits: their rivals, dead ends and support. Its first line is the marker.
		if kept := min(len(pack.IDs), RecallMemories-len(ids)); kept > 0 {
			rows, ids = append(rows, strings.Split(*pack.Text, "\n")[1:1+kept]...), append(ids, pack.IDs[:kept]...)
		}
	}
	if len(ids) == 0 || ctx.Err() != nil {
		return nil, ctx.Err()
	}
	_ = c.given.add(ids...) // A repeat does less harm than no memory.
	return addContext("UserPromptSubmit", recallPreamble+prompt.Marked(rows...)), nil
}
