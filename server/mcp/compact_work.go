package mcp

import (
	"fmt"
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/prompt"
)

// digestLines has each memory once, with the first reason that it is there.
func digestLines(d api.TopicDigest, previewChars int) text {
	items := slices.Concat(d.Memories, d.Todos, d.Issues, d.Related)
	notes := map[int64][]string{}
	for _, edge := range d.RelatedEdges {
		notes[edge.To] = append(notes[edge.To], fmt.Sprintf("#%d %s #%d", edge.From, edge.Type, edge.To))
	}
	for _, chain := range d.LineageChains {
		items = append(items, chain.Memories...)
		for _, id := range chain.IDs {
			if len(chain.ActiveIDs) > 0 && !slices.Contains(chain.ActiveIDs, id) {
				notes[id] = append(notes[id], fmt.Sprintf("now #%d", chain.ActiveIDs[0]))
			}
		}
	}
	var lines []prompt.Line
	listed := map[int64]bool{}
	for _, item := range items {
		if !listed[item.ID] {
			listed[item.ID], lines = true, append(lines, digestLine(item, previewChars).With(notes[item.ID]...))
		}
	}
	remarks := []string{d.Note}
	if len(lines) == 0 && d.Note == "" {
		remarks = []string{api.NoMatch}
	}
	if len(d.MissingSeedIDs) > 0 {
		remarks = append(remarks, fmt.Sprintf("No live memory for the seeds %v.", d.MissingSeedIDs))
	}
	if d.Truncated {
		remarks = append(remarks, "There are more versions or links.")
	}
	return asLines(lines, remarks...)
}

func digestLine(item api.DigestItem, previewChars int) prompt.Line {
	line := prompt.LineOf(api.Memory{
		ID: item.ID, Content: item.Preview, Heading: item.Heading, Document: item.Document, Status: item.Status, Project: item.Project,
		Metadata: item.Metadata, CreatedAt: item.CreatedAt, State: item.State, StaleWarning: item.StaleWarning,
	}, nil)
	if strings.HasPrefix(item.Preview, "…") || len([]rune(item.Preview)) > previewChars {
		line.Preview = item.Preview
	}
	return line.With(api.Each(item.ConflictIDs, func(id int64) string { return fmt.Sprintf("conflicts with #%d", id) })...)
}

func hierarchyLines(tree api.Hierarchy) text {
	rows := append(nodeRows(tree.Hierarchy), prompt.Inline(fmt.Sprintf("%s %d in all, %d without a place.", tree.Note, tree.Count, tree.Unplaced)))
	if tree.Truncated {
		rows = append(rows, "Some are left out; path asks for one branch.")
	}
	return text(prompt.Marked(rows...))
}

func nodeRows(nodes []api.Node) (rows []string) {
	for _, node := range nodes {
		path := node.Path
		if len(path) == 0 {
			path = []string{node.Name}
		}
		rows = append(rows, fmt.Sprintf("Section %s (%d)", prompt.Inline(strings.Join(path, " > ")), node.Count))
		for _, leaf := range node.Memories {
			line := prompt.Line{ID: leaf.ID, Heading: leaf.Document, Text: leaf.Preview}
			rows = append(rows, line.With(string(leaf.State), strings.TrimSpace(leaf.Status+" "+leaf.Type)).String())
		}
		rows = append(rows, nodeRows(node.Children)...)
	}
	return rows
}

func clusterLines(found api.Duplicates) text {
	var lines []prompt.Line
	for i, cluster := range found.Clusters {
		for _, m := range cluster.Memories {
			lines = append(lines, layout{previewChars: usualPreviewChars}.line(m, nil).With(fmt.Sprintf("cluster %d", i+1)))
		}
	}
	return asLines(lines, fmt.Sprintf("%d of %d clusters. memory_merge takes the ids of one.", len(found.Clusters), found.Total))
}

// documentLines gives the text once: whole, or else as the fragments' lines.
func documentLines(whole api.WholeDocument, fragments []api.Memory, l layout, someKinds bool) text {
	about := fmt.Sprintf("Document %s, version %v, in %d fragments.", whole.Key, whole.Version, len(fragments))
	if l.previewChars == 0 && !someKinds {
		return text(prompt.Marked(l.line(whole.Root, nil).Whole(), prompt.Inline(about)))
	}
	return asLines(api.Each(fragments, func(m api.Memory) prompt.Line {
		line := l.line(m, nil)
		line.Heading = m.Heading // without the document's name
		return line
	}), about)
}
