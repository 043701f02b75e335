package smoke

import (
	"testing"

	"github.com/memweir/memweir/smoke/rig"
)

const (
	rerankQuery = "How many people live in Oslo?"
	echoingFact = "People who live in Oslo love skiing"
	answerFact  = "Oslo has a population of 717,000 inhabitants"
)

func searchV2(server *rig.Server, rerank bool) (first string, reranked bool, err error) {
	var answer struct {
		Reranked bool
		Results  []struct{ Content string }
	}
	err = server.Post("/api/v2/"+store+"/search", map[string]any{"query": rerankQuery, "limit": 1, "rerank": rerank}, &answer)
	if len(answer.Results) > 0 {
		first = answer.Results[0].Content
	}
	return first, answer.Reranked, err
}

func TestRerankingPutsTheAnswerBeforeAnEchoOfTheQuestion(t *testing.T) {
	machine := newMachine(t)
	server := serve(t, machine)
	absorb(t, server, "oslo", echoingFact, answerFact)
	output, err := machine.Run("search", "--rerank", "-n", "1", rerankQuery)
	check(t, err)
	wantContains(t, output, answerFact)
	for rerank, want := range map[bool]string{false: echoingFact, true: answerFact} {
		if first, reranked, err := searchV2(server, rerank); err != nil || first != want || reranked != rerank {
			t.Errorf("with rerank %v: first %q, reranked %v, %v", rerank, first, reranked, err)
		}
	}
}

func TestASearchSaysWhenItCouldNotRerank(t *testing.T) {
	machine := newMachine(t)
	machine.Setenv("HF_HUB_OFFLINE", "1")
	machine.Setenv("MEMWEIR_EMBEDDER", "none")
	machine.Setenv("MEMWEIR_MODEL_DIR", t.TempDir())
	server, err := machine.Serve()
	check(t, err)
	defer server.Kill()
	absorb(t, server, "oslo", answerFact)
	if first, reranked, err := searchV2(server, true); err != nil || first != answerFact || reranked {
		t.Errorf("first %q, reranked %v, %v", first, reranked, err)
	}
	check(t, server.AwaitLog("HF_HUB_OFFLINE forbids"))

	machine.Setenv("MEMWEIR_RERANK_MODEL", "none")
	if _, err = machine.Run("search", "--rerank", rerankQuery); err == nil {
		t.Fatal("a reranker that is turned off was used")
	}
	wantContains(t, err.Error(), "MEMWEIR_RERANK_MODEL is none")
}
