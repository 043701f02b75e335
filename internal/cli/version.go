package cli

import (
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"strings"
)

// scripts/release reads this line to name its archives.
const version = "0.2.0"

type versionCmd struct{}

func (versionCmd) Help() string {
	return `Examples:

	memweir version
	memweir version --json`
}

func (versionCmd) Run(in *invocation) error {
	build := struct {
		Version  string `json:"version"`
		Commit   string `json:"commit,omitempty"`
		Go       string `json:"go"`
		Platform string `json:"platform"`
	}{version, commit(), runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH}
	return in.print(build, func(w io.Writer) {
		fmt.Fprintf(w, "memweir %s (%s)\n", build.Version, strings.TrimSpace(build.Go+" "+build.Platform+" "+build.Commit))
	})
}

// commit is the revision that the binary was built from, if Go recorded one.
func commit() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				return setting.Value[:min(12, len(setting.Value))]
			}
		}
	}
	return ""
}
