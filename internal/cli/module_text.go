package cli

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/terminal"
)

func showModule(w io.Writer, verb string, m memory.Module) {
	d := m.Current()
	summary := fmt.Sprintf("%s %s: %s, %s, sha256 %.12s, %s", verb, m.Name, strings.Join(d.Hooks, " and "), mode(d), d.SHA256, byteSize(d.Size))
	fmt.Fprintf(w, "%s\n  config %s\n", terminal.Line(summary), terminal.Excerpt(string(d.Config)))
}

func mode(d memory.Deployment) string {
	mode := "live"
	if d.Shadow {
		mode = "shadow"
	}
	if d.MayApprove {
		mode += ", may approve"
	}
	return mode
}

func moduleTable(w io.Writer, modules []memory.Module) {
	var rows [][]string
	for _, m := range modules {
		d := m.Current()
		rows = append(rows, []string{m.Name, strings.Join(d.Hooks, ","), mode(d), fmt.Sprintf("%.12s", d.SHA256),
			strconv.Itoa(len(m.Versions)), terminal.Time(d.At), terminal.Clip(string(d.Config), 60)})
	}
	terminal.Table(w, []string{"NAME", "HOOKS", "MODE", "SHA256", "VERSIONS", "DEPLOYED", "CONFIG"}, rows)
}

func showCalls(w io.Writer, calls []api.ModuleCall) {
	for _, call := range calls {
		about := fmt.Sprintf("#%d", call.New)
		if call.Old != 0 {
			about += fmt.Sprintf(" over #%d", call.Old)
		}
		fmt.Fprintf(w, "%s  %s  %s  (%s)\n", terminal.Time(call.At), about, terminal.Line(verdictText(call.GateVerdict)), milliseconds(call.Microseconds))
		showLog(w, "    ", call.Log)
	}
}

// verdictText is a gate's answer, after the name of the module that gave it, if one did.
func verdictText(v memory.GateVerdict) string {
	who := v.Module
	if v.Shadow {
		who += " (shadow)"
	}
	return strings.TrimSpace(who + " " + withReason(v.Verdict, v.Reason))
}

func withReason(answer, reason string) string {
	if reason == "" {
		return answer
	}
	return answer + ": " + reason
}

// showLog marks each line, so that a module cannot pose as the command.
func showLog(w io.Writer, margin, log string) {
	if log != "" {
		fmt.Fprintln(w, terminal.Indent(log, margin+"| "))
	}
}

func showReplay(w io.Writer, r api.Replay) {
	for _, c := range r.Changes {
		fmt.Fprintf(w, "%s, would be %s: %s\n", c.Was, c.WouldBe, terminal.Line(c.Reason))
		fmt.Fprintf(w, "  old  #%d  %s\n  new  #%d  %s\n", c.Old, terminal.Excerpt(c.OldContent), c.New, terminal.Excerpt(c.NewContent))
	}
	fmt.Fprintf(w, "Replayed %s: %d would change, and the module failed on %d.\n", counted(r.Replayed, "decision"), len(r.Changes), r.Failed)
}
