package model

import (
	"context"

	"github.com/memweir/memweir/internal/model/bert"
)

// probeTexts differ in length, subject and kind of token.
var probeTexts = []string{
	"Yes.",
	"who has a food allergy",
	"The staging cluster moved from Dublin to Frankfurt on 12 March, and its cache now holds 8 GB.",
	"func main() { if err := run(os.Args[1:]); err != nil { log.Fatal(err) } } // see https://example.com/a_b?c=1",
	"Marta prefers tea. She cycles to work when it is dry, plays the cello on Thursdays, and would like to see Japan in spring. " +
		"Her brother, who teaches history, thinks that autumn is better! They have not agreed on who will look after the dog.",
	"Die Rechnung kommt am Monatsersten. La reunión es mañana. Встреча завтра. 会议在明天。",
}

// quantize turns a network to int8, unless float32 was asked for. The known models have been measured.
// Another stays in float32 if int8 moves its vectors.
func (s source) quantize(ctx context.Context, network *bert.Model, t tokenizer, p bert.Pooling) error {
	if err := checkFit(t, network, network.MaxPositions()); err != nil || s.float32 {
		return err
	}
	if s.hashes != nil {
		network.Quantize()
		return nil
	}
	var probes []bert.Sequence
	for _, text := range probeTexts {
		tokens := t.Encode(text)
		probes = append(probes, bert.Sequence{Tokens: t.Frame(tokens[:min(len(tokens), network.MaxPositions()-2)])})
	}
	return network.QuantizeIfClose(ctx, probes, p)
}
