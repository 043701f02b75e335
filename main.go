// Command memweir is a memory server for AI agents.
package main

import (
	"os"

	"github.com/memweir/memweir/internal/cli"
)

func main() { os.Exit(cli.Main()) }
