package model_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/memweir/memweir/internal/model"
	"github.com/memweir/memweir/internal/model/modeltest"
	"github.com/memweir/memweir/internal/model/unigram"
)

// judgeRecord is what training/reference.py wrote.
type judgeRecord struct {
	Relations []struct {
		Old, New string
		Screen   float64
		P        []float64
	}
	Cosine, Crowd float64
	IDs           []string
}

func judgeFolder() string {
	return filepath.Join(modeltest.Dir(), strings.ReplaceAll(model.DefaultJudge, "/", "--"))
}

func (r judgeRecord) pairs() (pairs []model.Notes) {
	for _, want := range r.Relations {
		pairs = append(pairs, model.Notes{Old: want.Old, New: want.New, Cosine: r.Cosine, Crowd: r.Crowd})
	}
	return pairs
}

// probabilities returns those of pair i, from the head that answered.
func (r judgeRecord) probabilities(i int, answer model.Relation) (got, want []float64) {
	if answer.Replaces == 0 {
		return []float64{answer.Beside}, []float64{1 - r.Relations[i].Screen}
	}
	return []float64{answer.Beside, answer.Replaces, answer.Conflict, answer.Same, answer.Fuller, answer.Vaguer}, r.Relations[i].P
}

func TestTheJudgeMatchesPyTorch(t *testing.T) {
	record := readTestdata[judgeRecord](t, "judge.json")
	pairs := record.pairs()
	judge, err := model.NewJudge(inFloat32(""))
	must(t, err)
	must(t, judge.Load(t.Context()))
	relations, err := judge.Relate(t.Context(), pairs)
	must(t, err)
	screenedOut := 0
	for i, r := range relations {
		got, want := record.probabilities(i, r)
		if r.Replaces == 0 {
			screenedOut++
		}
		for j := range want {
			if math.Abs(math.Log(got[j]/want[j])) > 0.01 {
				t.Errorf("%.40q, then %.40q: %.5f, want %.5f", pairs[i].Old, pairs[i].New, got, want)
				break
			}
		}
	}
	if screenedOut == 0 || screenedOut > len(pairs)/2 {
		t.Errorf("the screen ruled out %d pairs, so one of the two heads went unchecked", screenedOut)
	}
}

func TestTheJudgesTokenizerMatchesHuggingFace(t *testing.T) {
	modeltest.Judge(t)
	tokenizer, err := unigram.Load(filepath.Join(judgeFolder(), "tokenizer.json"))
	must(t, err)
	want := readTestdata[judgeRecord](t, "judge.json").IDs
	for i, text := range readTestdata[[]string](t, "texts.json") {
		if strings.ContainsAny(text, "\x00\u0085\u0351") {
			continue // see the package's comment
		}
		if got := strings.Trim(fmt.Sprint(tokenizer.Encode(text)), "[]"); got != want[i] {
			t.Errorf("%.80q: %.200s, want %.200s", text, got, want[i])
		}
	}
	for _, id := range tokenizer.Encode("[CLS] a[SEP]b [PAD]") {
		if id < 3 {
			t.Errorf("a spelled-out special token became %d", id)
		}
	}
}

func TestTheJudgeReadsThePassageOfALongNoteThatBearsOnTheOther(t *testing.T) {
	const old = "The cache holds 2 GB"
	const minutes = "We met on Tuesday and went over the open tickets. Design showed two drafts of the onboarding screens, and most people " +
		"preferred the second. Support has had fewer complaints about invoices since the wording changed. Hiring is slow, with one offer out " +
		"and two interviews next week. Legal still owes us an answer about the new terms. The offsite will probably be in May, if the venue " +
		"confirms. Nobody had time to look at the accessibility audit, so it moves to the next meeting. Marketing wants screenshots for the " +
		"newsletter by Friday, and asked who could record a short demo. We agreed to tidy the backlog before planning, and to stop at five. "
	const long = minutes + "The cache holds 8 GB."
	relations, err := modeltest.Judge(t).Relate(t.Context(), []model.Notes{{Old: old, New: long, Cosine: 0.5}, {Old: old, New: minutes, Cosine: 0.5}})
	must(t, err)
	if with, without := relations[0], relations[1]; !with.Partial || with.Beside > 0.5 || without.Beside < 0.9 {
		t.Errorf("with the change at its end %+v, and without %+v", with, without)
	}
}

func TestAJudgeThatHasNotArrivedIsNotWaitedFor(t *testing.T) {
	dir := t.TempDir()
	judge, err := model.NewJudge(model.LocalOptions{Dir: dir})
	must(t, err)
	wantUnavailable(t, judge.Await(t.Context()), "not loaded yet")
	if entries, _ := os.ReadDir(dir); judge.Fetched() || judge.Fetching() || len(entries) > 0 {
		t.Errorf("asking began a download: %v", entries)
	}
}

func TestTheAdapterFitsOneBase(t *testing.T) {
	modeltest.Judge(t)
	if _, err := model.NewJudge(model.LocalOptions{Model: judgeFolder()}); err != nil {
		t.Errorf("a copy of the base is refused: %v", err)
	}
	for _, other := range []string{"cross-encoder/nli-deberta-v3-small", defaultFolder(t)} {
		if _, err := model.NewJudge(model.LocalOptions{Model: other}); err == nil || !strings.Contains(err.Error(), model.DefaultJudge) {
			t.Errorf("%s: %v", other, err)
		}
	}
}

func BenchmarkJudge(b *testing.B) {
	judge := modeltest.Judge(b)
	pair := []model.Notes{{Old: "Feature flags live in config/flags.yml", New: "Flags are served by Unleash; the YAML file is gone", Cosine: 0.6}}
	for b.Loop() {
		if _, err := judge.Relate(b.Context(), pair); err != nil {
			b.Fatal(err)
		}
	}
}

func TestTheJudgeTellsWhichNotesAreNotInEnglish(t *testing.T) {
	for note, want := range map[string]bool{
		"Der Nutzer wohnt in Leipzig": true, "Serveris veikia prievade 80": true, "Pengguna tinggal di Jakarta": true,
		"Owner: José de la Cruz": false, "redis-cache maxmemory 4gb": false, "Staging listens on port 8443": false,
	} {
		relations, err := modeltest.Judge(t).Relate(t.Context(), []model.Notes{{Old: "The port is 80", New: note}})
		if must(t, err); relations[0].Foreign != want {
			t.Errorf("%q: foreign is %v", note, relations[0].Foreign)
		}
	}
}
