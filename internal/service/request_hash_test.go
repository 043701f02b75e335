package service_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/memweir/memweir/internal/absorb"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/service"
	"github.com/memweir/memweir/internal/service/servicetest"
	"github.com/memweir/memweir/internal/transfer"
	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/storetest"
	"github.com/memweir/memweir/wasm/wasmtest"
)

// Receipts hold the hash of these bytes. If they change, a retry that spans an upgrade is refused as another
// request. So never edit an expected text: a new field is left out when it is not set, and gets a new case.
func TestTheBytesThatARequestsHashCoversArePinned(t *testing.T) {
	path := servicetest.Database(t)
	svc := servicetest.New(t, service.Options{AllowTTL: true, Stores: []service.StoreOptions{{Name: "default", Store: servicetest.Open(t, path, nil)}}})
	_, conn := storetest.Open(t, path)
	ctx, admin := t.Context(), memory.Admin()
	const in = "default"
	// covers takes a write's results, and looks for the text's hash among the receipts.
	covers := func(text string) func(any, error) {
		return func(_ any, err error) {
			t.Helper()
			if err != nil {
				t.Fatalf("%s: %v", text, err)
			}
			rows, err := conn.Exec(ctx, fmt.Sprintf(`SELECT write_key FROM memweir_receipts WHERE request_hash = '%x'`, sha256.Sum256([]byte(text))))
			if err != nil || len(rows) != 1 {
				t.Errorf("%d receipts have the hash of %s (%v)", len(rows), text, err)
			}
		}
	}
	hints := service.Hints{"cwd": "/src/shop"}
	metadata := memory.StoredMetadata(`{"z":1.50,"a":{"n":9007199254740993}}`)
	sharing := service.Sharing{Owner: "scout", Readers: []string{"b", "a"}, Writers: []string{}, Subjects: []string{"ana"}}

	covers(`["absorb",{"facts":["Owls hunt at night"],"metadata":{}}]`)(
		svc.Absorb(ctx, admin, in, service.AbsorbRequest{Key: "bare", Facts: []string{"Owls hunt at night"}}))
	covers(`["absorb",{"facts":[" Zoë's \"café\" <b>&\t🦊\u2028x","Tea is at four"],"project":"shop","source":"chat","context":"a bug","tags":["y","x"],` +
		`"metadata":{"z":1.50,"a":{"n":9007199254740993}},"owner":"scout","readers":["b","a"],"writers":[],"subjects":["ana"],"ttl_seconds":3600}]`)(
		svc.Absorb(ctx, admin, in, service.AbsorbRequest{
			Key: "full", Facts: []string{" Zoë's \"café\" <b>&\t🦊\u2028x", "Tea is at four"}, Project: "shop", Source: "chat", Context: "a bug",
			Tags: []string{"y", "x"}, Metadata: metadata, Hints: hints, Sharing: sharing, Lifetime: service.Lifetime{TTLSeconds: new(int64(3600))},
		}))
	tomorrow := time.Now().UTC().AddDate(0, 0, 1).Truncate(time.Second)
	covers(`["absorb",{"facts":["The lift works"],"metadata":{},"expires_at":"` + tomorrow.Format("2006-01-02T15:04:05Z") + `","explicit":true}]`)(
		svc.Create(ctx, admin, in, service.CreateRequest{Content: "The lift works", AbsorbRequest: service.AbsorbRequest{
			Key: "create", Lifetime: service.Lifetime{ExpiresAt: tomorrow},
		}}))

	covers(`["link",{"from":4,"to":1}]`)(svc.Link(ctx, admin, in, service.LinkRequest{Key: "link", From: 4, To: 1}))
	covers(`["unlink",{"from":4,"to":1}]`)(svc.Unlink(ctx, admin, in, service.LinkRequest{Key: "unlink", From: 4, To: 1}))
	conflict := service.LinkRequest{From: 4, To: 1, Type: "contradicts"}
	covers(`["link",{"from":4,"to":1,"type":"contradicts"}]`)(svc.Link(ctx, admin, in, conflict))
	covers(`["resolve",{"id":4,"keep":"both"}]`)(svc.Resolve(ctx, admin, in, service.ResolveRequest{Key: "resolve", ID: 4, Keep: "both"}))
	covers(`["link",{"from":3,"to":2,"type":"contradicts"}]`)(svc.Link(ctx, admin, in, service.LinkRequest{From: 3, To: 2, Type: "contradicts"}))
	covers(`["resolve",{"id":3,"other_id":2,"keep":"new","force":true}]`)(
		svc.Resolve(ctx, admin, in, service.ResolveRequest{ID: 3, OtherID: 2, Keep: "new", Force: true}))
	support := service.LinkRequest{From: 1, To: 4, Type: "supports"}
	covers(`["link",{"from":1,"to":4,"type":"supports"}]`)(svc.Link(ctx, admin, in, support))
	covers(`["unlink",{"from":1,"to":4,"type":"supports"}]`)(svc.Unlink(ctx, admin, in, support))

	covers(`["update",{"id":1,"tags":[]}]`)(svc.Update(ctx, admin, in, service.UpdateRequest{Key: "patch", ID: 1, Tags: &[]string{}}))
	covers(`["update",{"id":3,"content":"Tea is at five","tags":["y","x"],"metadata":{"z":1.50,"a":{"n":9007199254740993}},"replace_metadata":true,` +
		`"readers":["b","a"],"writers":[],"subjects":["ana"],"force":true}]`)(
		svc.Update(ctx, admin, in, service.UpdateRequest{
			ID: 3, Content: new("Tea is at five"), Tags: &[]string{"y", "x"}, Metadata: &metadata, ReplaceMetadata: true, Force: true,
			Sharing: service.Sharing{Readers: sharing.Readers, Writers: sharing.Writers, Subjects: sharing.Subjects},
		}))
	covers(`["delete",{"id":1}]`)(svc.Delete(ctx, admin, in, service.DeleteRequest{Key: "delete", ID: 1}))
	covers(`["delete",{"id":4,"reason":"done"}]`)(svc.Delete(ctx, admin, in, service.DeleteRequest{ID: 4, Reason: "done"}))
	covers(`["restore",{"id":4}]`)(svc.Restore(ctx, admin, in, service.RestoreRequest{Key: "restore", ID: 4}))
	covers(`["purge",1]`)(svc.Purge(ctx, admin, in, 1))

	covers(`["absorb",{"facts":["Rye is sown in autumn"],"metadata":{},"dedup":false,"dedup_threshold":0.9,"on_similar":"warn","on_similar_threshold":0.5}]`)(
		svc.Absorb(ctx, admin, in, service.AbsorbRequest{Facts: []string{"Rye is sown in autumn"}, Similarity: absorb.Similarity{
			Dedup: new(false), DedupThreshold: new(0.9), OnSimilar: absorb.Warn, OnSimilarThreshold: new(0.5),
		}}))
	covers(`["merge",{"ids":[6,4],"content":"Both","strategy":"prepend","force":true}]`)(
		svc.Merge(ctx, admin, in, service.MergeRequest{IDs: []int64{6, 4}, Content: new("Both"), Strategy: service.MergePrepend, Force: true}))

	code := wasmtest.Gate(wasmtest.Pass)
	codeSum := strings.ReplaceAll(fmt.Sprint(sha256.Sum256(code)), " ", ",") // a list of 32 numbers
	covers(`["deploy",[{"name":"guard"},` + codeSum + `]]`)(svc.DeployModule(ctx, admin, in, "deploy", service.Candidate{Name: "guard", Code: code}))
	covers(`["deploy",[{"name":"guard","config":{"z":1,"a":2},"may_approve":true,"shadow":true},` + codeSum + `]]`)(
		svc.DeployModule(ctx, admin, in, "", service.Candidate{
			Name: "guard", Code: code, Config: json.RawMessage(`{"z": 1, "a": 2}`), MayApprove: true, Shadow: true,
		}))
	covers(`["roll back module","guard"]`)(svc.RollbackModule(ctx, admin, in, "rollback", "guard"))
	covers(`["remove module","guard"]`)(svc.RemoveModule(ctx, admin, in, "remove", "guard"))

	const text = `{"content": "The stairs are closed"}` + "\n"
	file, err := transfer.Open(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	textSum := fmt.Sprintf(`"%x"`, sha256.Sum256([]byte(text)))
	covers(`["import",[{"strategy":"merge","project":"shop","skip_invalid":true},` + textSum + `]]`)(
		svc.Import(ctx, admin, in, service.ImportRequest{Key: "merge", File: file, Strategy: store.Merge, Project: "shop", SkipInvalid: true, Hints: hints}))
	for _, strategy := range []store.Strategy{"append", "replace"} {
		covers(`["import",[{"strategy":"` + string(strategy) + `"},` + textSum + `]]`)(
			svc.Import(ctx, admin, in, service.ImportRequest{File: file, Strategy: strategy}))
	}
	covers(`["undo replace",{}]`)(svc.UndoReplace(ctx, admin, in, service.UndoRequest{Key: "undo"}))
	covers(`["undo replace",{"force":true}]`)(svc.UndoReplace(ctx, admin, in, service.UndoRequest{Force: true}))
}
