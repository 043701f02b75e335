package smoke

import (
	"strings"
	"testing"
)

// formerNotes are cut otherwise today. They share lines, which the first release's merge stored once.
var formerNotes = []string{
	"---\ntitle: Runbook\ntags: [ops]\n---\n\n## Staging\n\n- Restarts every night\n\n## Production\n\n- Restarts every Sunday\n\n" +
		"Never do these:\n\n- Push to main\n  - even on Fridays\n- Write DB_PASSWORD=Tr1cky-Horse-42 down\n\n| Host | Port |\n|-|-|\n| db | 5432 |\n| web | 80 |\n",
	"# `shop` guide\n\nNever do these:\n\n- Skip the tests\n\n## Licence\n\n- Restarts every Sunday\n\n> [!note]\n> Ask first.\n\n<div>\n<b>Old</b> and wet\n</div>\n",
}

func TestMarkdownThatTheFirstReleaseImportedIsNotAddedAgain(t *testing.T) {
	eachInstallation(t, func(t *testing.T, in *installation) {
		files := []string{in.file("runbook.md", formerNotes[0]), in.file("guide.md", formerNotes[1]), in.file("real.md", readText(t, "../docs/moving-in.md"))}
		for _, file := range files {
			in.run("import", file, "--strategy", "merge", "--idempotency-key", "first-"+file[len(file)-7:])
		}
		stored := exportRecords(t, in.run("export", "--vectors"))
		in.upgrade()
		for _, file := range files {
			if replayed := in.run("import", file, "--strategy", "merge", "--idempotency-key", "first-"+file[len(file)-7:]); strings.Contains(replayed, "Imported 0") {
				t.Errorf("the key did not replay: %s", replayed)
			}
			wantContains(t, in.run("import", file, "--strategy", "merge"), "Imported 0 memories")
		}
		wantExport(t, in.Machine, stored)
		wantContains(t, in.run("search", "-n", "1", "when does staging restart"), "Staging: Restarts every night")

		edited := in.file("runbook.md", formerNotes[0]+"\n## Demo\n\n- Restarts every night\n")
		wantContains(t, in.run("import", edited, "--strategy", "merge"), "Imported 1 memory")
	})
}
