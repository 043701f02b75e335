// Command observed is memweir with one more loopback port, which tells the benchmarks
// its heap and goroutines, and serves profiles under /debug/pprof.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"net"
	"net/http"
	_ "net/http/pprof"
	"os"
	"runtime"

	"github.com/memweir/memweir/internal/cli" //nolint:depguard // this is the product's own main
)

func main() {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Fprintf(os.Stderr, "vitals=http://%s/vitals\n", listener.Addr())
	http.HandleFunc("/vitals", vitals)
	go func() { log.Fatal(http.Serve(listener, nil)) }()
	os.Exit(cli.Main())
}

func vitals(w http.ResponseWriter, _ *http.Request) {
	runtime.GC()
	runtime.GC() // empties the sync.Pools
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	_ = json.NewEncoder(w).Encode(map[string]any{"heap": stats.HeapAlloc, "goroutines": runtime.NumGoroutine()}) // the reader reports a failure
}
