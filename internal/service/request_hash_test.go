package service_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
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
	svc := servicetest.New(t, host.Options{AllowTTL: true, Stores: []host.StoreOptions{{Name: "default", Store: servicetest.Open(t, path, nil)}}})
	_, conn := storetest.Open(t, path)
	ctx, admin := t.Context(), svc.As(memory.Admin(), "default")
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
	hints := map[string]string{"cwd": "/src/shop"}
	metadata := memory.StoredMetadata(`{"z":1.50,"a":{"n":9007199254740993}}`)
	sharing := api.Sharing{Owner: "scout", Readers: []string{"b", "a"}, Writers: []string{}, Subjects: []string{"ana"}}

	covers(`["absorb",{"facts":["Owls hunt at night"],"metadata":{}}]`)(
		api.Absorb.Call(ctx, admin, api.AbsorbRequest{Key: "bare", Facts: []string{"Owls hunt at night"}}))
	covers(`["absorb",{"facts":[" Zoë's \"café\" <b>&\t🦊\u2028x","Tea is at four"],"project":"shop","source":"chat","context":"a bug","tags":["y","x"],` +
		`"metadata":{"z":1.50,"a":{"n":9007199254740993}},"owner":"scout","readers":["b","a"],"writers":[],"subjects":["ana"],"ttl_seconds":3600}]`)(
		api.Absorb.Call(ctx, admin, api.AbsorbRequest{
			Key: "full", Facts: []string{" Zoë's \"café\" <b>&\t🦊\u2028x", "Tea is at four"}, Filing: api.Filing{Project: "shop", Source: "chat", Context: "a bug", Tags: []string{"y", "x"}, Metadata: metadata, Origin: api.Origin{Hints: hints}, Sharing: sharing, Lifetime: api.Lifetime{TTLSeconds: new(3600)}},
		}))
	tomorrow := time.Now().UTC().AddDate(0, 0, 1).Truncate(time.Second)
	covers(`["absorb",{"facts":["The lift works"],"metadata":{},"expires_at":"` + tomorrow.Format("2006-01-02T15:04:05Z") + `","explicit":true}]`)(
		api.Create.Call(ctx, admin, api.CreateRequest{
			Content: "The lift works", Key: "create", Filing: api.Filing{Lifetime: api.Lifetime{ExpiresAt: tomorrow}},
		}))

	covers(`["link",{"from":4,"to":1}]`)(api.Link.Call(ctx, admin, api.LinkRequest{Key: "link", From: 4, To: 1}))
	covers(`["unlink",{"from":4,"to":1}]`)(api.Unlink.Call(ctx, admin, api.UnlinkRequest{Key: "unlink", From: 4, To: 1}))
	conflict := api.LinkRequest{From: 4, To: 1, Type: "contradicts"}
	covers(`["link",{"from":4,"to":1,"type":"contradicts"}]`)(api.Link.Call(ctx, admin, conflict))
	covers(`["resolve",{"id":4,"keep":"both"}]`)(api.Resolve.Call(ctx, admin, api.ResolveRequest{Key: "resolve", ID: 4, Keep: "both"}))
	covers(`["link",{"from":3,"to":2,"type":"contradicts"}]`)(api.Link.Call(ctx, admin, api.LinkRequest{From: 3, To: 2, Type: "contradicts"}))
	covers(`["resolve",{"id":3,"other_id":2,"keep":"new","force":true}]`)(
		api.Resolve.Call(ctx, admin, api.ResolveRequest{ID: 3, OtherID: 2, Keep: "new", Force: true}))
	support := api.LinkRequest{From: 1, To: 4, Type: "supports"}
	covers(`["link",{"from":1,"to":4,"type":"supports"}]`)(api.Link.Call(ctx, admin, support))
	covers(`["unlink",{"from":1,"to":4,"type":"supports"}]`)(api.Unlink.Call(ctx, admin, api.UnlinkRequest(support)))

	covers(`["update",{"id":1,"tags":[]}]`)(api.Update.Call(ctx, admin, api.UpdateRequest{Key: "patch", ID: 1, Tags: &[]string{}}))
	covers(`["update",{"id":3,"content":"Tea is at five","tags":["y","x"],"metadata":{"z":1.50,"a":{"n":9007199254740993}},"replace_metadata":true,` +
		`"readers":["b","a"],"writers":[],"subjects":["ana"],"force":true}]`)(
		api.Update.Call(ctx, admin, api.UpdateRequest{
			ID: 3, Content: new("Tea is at five"), Tags: &[]string{"y", "x"}, Metadata: &metadata, ReplaceMetadata: true, Force: true,
			Sharing: api.Sharing{Readers: sharing.Readers, Writers: sharing.Writers, Subjects: sharing.Subjects},
		}))
	covers(`["delete",{"id":1}]`)(api.Delete.Call(ctx, admin, api.DeleteRequest{Key: "delete", ID: 1}))
	covers(`["delete",{"id":4,"reason":"done"}]`)(api.Delete.Call(ctx, admin, api.DeleteRequest{ID: 4, Reason: "done"}))
	covers(`["restore",{"id":4}]`)(api.Restore.Call(ctx, admin, api.RestoreRequest{Key: "restore", ID: 4}))
	covers(`["purge",1]`)(api.Purge.Call(ctx, admin, api.MemoryRequest{ID: 1}))

	covers(`["absorb",{"facts":["Rye is sown in autumn"],"metadata":{},"dedup":false,"dedup_threshold":0.9,"on_similar":"warn","on_similar_threshold":0.5}]`)(
		api.Absorb.Call(ctx, admin, api.AbsorbRequest{Facts: []string{"Rye is sown in autumn"}, Similarity: api.Similarity{
			Dedup: new(false), DedupThreshold: new(0.9), OnSimilar: api.Warn, OnSimilarThreshold: new(0.5),
		}}))
	covers(`["merge",{"ids":[6,4],"content":"Both","strategy":"prepend","force":true}]`)(
		api.Merge.Call(ctx, admin, api.MergeRequest{IDs: []int64{6, 4}, Content: new("Both"), Strategy: api.MergePrepend, Force: true}))

	covers(`["append turns",[{"thread":"t","messages":null,"project":"shop"},[{"role":"user","name":"Ana","id":"1","at":"2026-03-01T00:00:00Z","content":"Hi"}]]]`)(
		api.AppendTurns.Call(ctx, admin, api.AppendTurnsRequest{Thread: "t", Project: "shop", Messages: []byte(`[{"content":["Hi"],"id":1,"at":"2026-03-01","name":"Ana","role":"user"}]`)}))

	code := wasmtest.Gate(wasmtest.Pass)
	codeSum := strings.ReplaceAll(fmt.Sprint(sha256.Sum256(code)), " ", ",") // a list of 32 numbers
	covers(`["deploy",[{"name":"guard"},` + codeSum + `]]`)(api.DeployModule.Call(ctx, admin, api.DeployRequest{Key: "deploy", Candidate: api.Candidate{Name: "guard", Code: code}}))
	covers(`["deploy",[{"name":"guard","config":{"z":1,"a":2},"may_approve":true,"shadow":true},` + codeSum + `]]`)(
		api.DeployModule.Call(ctx, admin, api.DeployRequest{Candidate: api.Candidate{
			Name: "guard", Code: code, Config: json.RawMessage(`{"z": 1, "a": 2}`), MayApprove: true, Shadow: true,
		}}))
	covers(`["roll back module","guard"]`)(api.RollbackModule.Call(ctx, admin, api.ModuleRequest{Key: "rollback", Name: "guard"}))
	covers(`["remove module","guard"]`)(api.RemoveModule.Call(ctx, admin, api.ModuleRequest{Key: "remove", Name: "guard"}))

	const text = `{"content": "The stairs are closed"}` + "\n"
	file, err := transfer.Open(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	textSum := fmt.Sprintf(`"%x"`, sha256.Sum256([]byte(text)))
	covers(`["import",[{"strategy":"merge","project":"shop","skip_invalid":true},` + textSum + `]]`)(
		api.Import.Call(ctx, admin, api.ImportRequest{Key: "merge", File: file, Strategy: "merge", Project: "shop", SkipInvalid: true, Origin: api.Origin{Hints: hints}}))
	for _, strategy := range []store.Strategy{"append", "replace"} {
		covers(`["import",[{"strategy":"` + string(strategy) + `"},` + textSum + `]]`)(
			api.Import.Call(ctx, admin, api.ImportRequest{File: file, Strategy: string(strategy)}))
	}
	covers(`["undo replace",{}]`)(api.UndoImport.Call(ctx, admin, api.UndoRequest{Key: "undo"}))
	covers(`["undo replace",{"force":true}]`)(api.UndoImport.Call(ctx, admin, api.UndoRequest{Force: true}))
}
