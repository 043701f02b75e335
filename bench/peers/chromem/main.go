// Command chromem times chromem-go on one thread, for the suite in bench/vectors.go. Its arguments
// are two files of float32 vectors, the rows and the queries, and their dimension.
package main

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"log"
	"os"
	"runtime"
	"slices"
	"strconv"
	"time"

	chromem "github.com/philippgille/chromem-go"
)

const k = 10

func main() {
	runtime.GOMAXPROCS(1)
	if len(os.Args) != 4 {
		log.Fatal("usage: chromem ROWS QUERIES DIMENSION")
	}
	ctx, dim := context.Background(), must(strconv.Atoi(os.Args[3]))
	collection := must(chromem.NewDB().CreateCollection("rows", nil, refuseToEmbed))
	for i, row := range readVectors(os.Args[1], dim) {
		check(collection.AddDocument(ctx, chromem.Document{ID: strconv.Itoa(i), Embedding: row}))
	}
	var times []time.Duration
	var found [][]int
	for _, query := range readVectors(os.Args[2], dim) {
		start := time.Now()
		results := must(collection.QueryEmbedding(ctx, query, k, nil, nil))
		times = append(times, time.Since(start))
		var rows []int
		for _, result := range results {
			rows = append(rows, must(strconv.Atoi(result.ID)))
		}
		found = append(found, rows)
	}
	check(json.NewEncoder(os.Stdout).Encode(map[string]any{
		"name": "chromem-go 0.7.0", "k": k, "every": 1, "times": times, "found": found,
	}))
}

// refuseToEmbed replaces the default, which would call a hosted service.
func refuseToEmbed(context.Context, string) ([]float32, error) {
	return nil, errors.New("every text comes with its vector")
}

func readVectors(path string, dim int) [][]float32 {
	data := must(os.ReadFile(path))
	values := make([]float32, len(data)/4)
	must(binary.Decode(data, binary.LittleEndian, values))
	return slices.Collect(slices.Chunk(values, dim))
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
