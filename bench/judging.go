package main

import (
	"fmt"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"time"
)

var judgeLine = regexp.MustCompile(`(?m)^BenchmarkJudge/(\d+x\d+)\S*\s+\d+\s+(\d+) ns/op`)

// judging compares the judge's model with its base under ONNX Runtime. It runs package model's
// benchmark, since from outside the binary the model cannot be told from the write around it.
func judging(l *lab) error {
	var v verdict
	for _, threads := range slices.Compact([]int{1, runtime.NumCPU()}) {
		sizes, ours, err := timeJudge(threads)
		if err != nil {
			return err
		}
		peer, err := l.runPeer("judge.py", peerJob{Threads: threads, Queries: sizes})
		if err != nil {
			return err
		}
		fmt.Println("threads:", threads)
		for i, size := range sizes {
			fmt.Printf("  %s (pairs by tokens): memweir %.1f ms; ONNX Runtime %.1f ms; its int8 %.1f ms\n",
				size.Content, ours[i].Seconds()*1000, peer[i].Seconds()*1000, peer[len(sizes)+i].Seconds()*1000)
			v.atMost(size.Content+", times the peer's", ours[i].Seconds()/peer[i].Seconds(), embedTarget)
		}
	}
	return v.missed
}

func timeJudge(threads int) (sizes []passage, took timings, err error) {
	cmd := exec.Command("go", "test", "-run=^$", "-bench=Judge", "-benchtime=0.7s", "-cpu", strconv.Itoa(threads), "github.com/memweir/memweir/internal/model")
	output, err := cmd.CombinedOutput()
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w\n%s", cmd, err, output)
	}
	for _, line := range judgeLine.FindAllStringSubmatch(string(output), -1) {
		nanoseconds, _ := strconv.Atoi(line[2]) // they are digits
		sizes, took = append(sizes, passage{Content: line[1]}), append(took, time.Duration(nanoseconds))
	}
	if sizes == nil {
		return nil, nil, fmt.Errorf("%s printed no times:\n%s", cmd, output)
	}
	return sizes, took, nil
}
