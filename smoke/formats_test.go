package smoke

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/memweir/memweir/smoke/rig"
	"github.com/memweir/memweir/store/storetest"
)

// eachFormat runs the test on every folder of what a release wrote. Those files never change.
func eachFormat(t *testing.T, test func(t *testing.T, folder string)) {
	folders, _ := filepath.Glob("testdata/formats/*")
	if len(folders) == 0 {
		t.Fatal("there are no fixtures")
	}
	for _, folder := range folders {
		absolute, err := filepath.Abs(folder)
		check(t, err)
		t.Run(filepath.Base(folder), func(t *testing.T) { test(t, absolute) })
	}
}

func TestStoresOfEveryFormatOpenWhole(t *testing.T) {
	eachFormat(t, func(t *testing.T, folder string) {
		storetest.Each(t, func(t *testing.T, location string) {
			_, conn := storetest.Open(t, location)
			check(t, conn.Create(t.Context()))
			for statement := range strings.Lines(readText(t, folder+"/store.sql")) {
				_, err := conn.Exec(t.Context(), strings.TrimSuffix(statement, ";\n"))
				check(t, err)
			}
			machine := withoutJudge(machineOn(t, location))
			machine.Setenv("MEMWEIR_LIBSQL_TOKEN", storetest.Token)
			wantWhole(t, machine, folder)

			run(t, machine, "import", "--undo", "--force")
			wantContains(t, run(t, machine, "list"), displacedFact)
			run(t, machine, "import", "--undo", "--force")
			wantOldTokenAndKeyToWork(t, machine, folder)
		})
	})
}

func TestExportsOfEveryFormatImportWhole(t *testing.T) {
	eachFormat(t, func(t *testing.T, folder string) {
		machine := withoutJudge(newMachine(t))
		run(t, machine, "import", folder+"/export.jsonl", "--strategy", "replace")
		wantWhole(t, machine, folder)
		wantContains(t, run(t, machine, "absorb", "--claim-key", "db", "-p", "billing", "Billing runs on PostgreSQL 19"), vetoReason)
	})
}

func wantWhole(t *testing.T, machine *rig.Machine, folder string) {
	t.Helper()
	run(t, machine, "doctor")
	wantContains(t, run(t, machine, "search", "-n", "1", "where do backups go"), backupFact)
	wantExport(t, machine, exportRecords(t, readText(t, folder+"/export.jsonl")))
}

// wantExport lets a later export add fields and raise its version, and nothing else.
func wantExport(t *testing.T, machine *rig.Machine, want []map[string]any) {
	t.Helper()
	got := exportRecords(t, run(t, machine, "export", "--vectors"))
	delete(want[0], "version")
	if len(got) != len(want) {
		t.Fatalf("the export has %d lines, want %d", len(got), len(want))
	}
	for i := range want {
		if !includes(got[i], want[i]) {
			t.Errorf("line %d is\n%.2000v\nwant\n%.2000v", i+1, got[i], want[i])
		}
	}
}

func exportRecords(t *testing.T, export string) (records []map[string]any) {
	decoder := json.NewDecoder(strings.NewReader(export))
	for decoder.UseNumber(); decoder.More(); {
		records = append(records, nil)
		check(t, decoder.Decode(&records[len(records)-1]))
	}
	return records
}

func includes(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		object, _ := got.(map[string]any)
		for key, value := range want {
			if field, has := object[key]; !has || !includes(field, value) {
				return false
			}
		}
		return object != nil
	case []any:
		list, isList := got.([]any)
		return isList && slices.EqualFunc(list, want, includes)
	}
	return got == want
}

func wantOldTokenAndKeyToWork(t *testing.T, machine *rig.Machine, folder string) {
	tokens := filepath.Join(machine.Home, "tokens.json")
	check(t, os.WriteFile(tokens, []byte(readText(t, folder+"/tokens.json")), 0o600))
	machine.Setenv("MEMWEIR_API_TOKENS_FILE", tokens)
	process, err := rig.Start(machine.Command(machine.Binary, "serve"))
	check(t, err)
	defer process.Kill()
	check(t, process.AwaitOutput("stores"))
	server := &rig.Server{URL: servingOn.FindStringSubmatch(process.Output())[1], Token: strings.TrimSpace(readText(t, folder+"/scout.token"))}
	answer, err := server.Absorb(store, request("kept-key", backupFact))
	if check(t, err); answer.Created != 1 || fmt.Sprint(answer.IDs) != "[2]" {
		t.Errorf("the key's first answer was not replayed: %+v", answer)
	}
}
