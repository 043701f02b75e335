package keyword

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

// syntheticDocuments returns texts of 200 characters, drawn from 50,000 words by Zipf's law.
func syntheticDocuments(n int) []Document {
	random := rand.New(rand.NewPCG(1, 2))
	words := make([]string, 50_000)
	for i := range words {
		word := make([]byte, 3+random.IntN(6))
		for j := range word {
			word[j] = byte('a' + random.IntN(26))
		}
		words[i] = string(word) + " "
	}
	zipf := rand.NewZipf(random, 1.1, 2, uint64(len(words)-1))
	docs := make([]Document, n)
	for i := range docs {
		var text strings.Builder
		for text.Len() < 200 {
			text.WriteString(words[zipf.Uint64()])
		}
		docs[i] = Document{ID: int64(i), Text: text.String()[:200]}
	}
	return docs
}

func BenchmarkAddBulk(b *testing.B) {
	docs := syntheticDocuments(100_000)
	var x Index
	for b.Loop() {
		x = Index{}.Add(docs)
	}
	b.ReportMetric(float64(x.Bytes())/float64(len(docs)), "heap-B/doc")
}

func BenchmarkAddOne(b *testing.B) {
	docs := syntheticDocuments(100_000)
	x := Index{}.Add(docs)
	var slowest time.Duration
	for i := len(docs); b.Loop(); i++ {
		start := time.Now()
		x = x.Add([]Document{{ID: int64(i), Text: docs[i%len(docs)].Text}})
		slowest = max(slowest, time.Since(start))
	}
	b.ReportMetric(slowest.Seconds()*1000, "slowest-ms")
}

// benchmarkQueries runs queries of about six words, common ones included, over 100,000 documents.
func benchmarkQueries(b *testing.B, run func(Index, Query)) {
	b.Helper()
	docs := syntheticDocuments(100_000)
	x := Index{}.Add(docs)
	for i := 0; b.Loop(); i++ {
		run(x, ParseQuery(docs[i%len(docs)].Text[:40]))
	}
}

func BenchmarkTopK(b *testing.B) {
	benchmarkQueries(b, func(x Index, q Query) { x.TopK(q, 100, nil) })
}

func BenchmarkTermScores(b *testing.B) {
	ids := make([]int64, 200)
	for i := range ids {
		ids[i] = int64(i * 499)
	}
	benchmarkQueries(b, func(x Index, q Query) { x.TermScores(q, ids) })
}
