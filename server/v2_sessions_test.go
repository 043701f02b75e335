package server

import "fmt"

func tourSessions(u user) {
	u.expect("GET /handoff", "", 200, `"text":""`)
	u.expect("POST /observations", `{"session":"tour-1","agent":"codex","observations":[{"kind":"prompt","text":"Fix the cart"},
		{"kind":"edit","files":["src/cart.go"]},{"kind":"failure","text":"go test","error":"FAIL"}]}`, 200, `"stored":3`)
	u.expect("POST /observations", `{"session":"tour-1","observations":[{"kind":"dream"}]}`, 400, "kind")
	u.expect("POST /observations", `{"session":"tour-1","observations":[{"kind":"prompt","at":"noon"}]}`, 400, "observations[0].at")
	u.as("reader").expect("POST /observations", `{"session":"tour-1"}`, 403)
	u.expect("GET /sessions", "", 200, `"id":"tour-1"`, `"observation_count":3`)
	u.expect("GET /timeline?session=tour", "", 200, `"kind":"failure"`)
	u.expect("GET /timeline", "", 400, "session")
	u.expect("GET /file-history?path=/home/ana/shop/src/cart.go", "", 200, `"total":1`)
	u.expect("GET /handoff", "", 200, `"goal":"Fix the cart"`, `"files_changed":["src/cart.go"]`)

	id := func(path, body string) any { return u.expect("POST "+path, body, 200).body["memory"].(object)["id"] }
	experiment := id("/experiments", `{"objective":"Cache the cart","session_ids":["tour-1"],"provenance":{"channel":"agent"}}`)
	artifact := id("/artifacts", `{"name":"profile","digest":"md5:d41d8cd98f00b204e9800998ecf8427e"}`)
	evidence := id("/evidence", fmt.Sprintf(`{"kind":"log","claim":"It is slower","artifact_id":%v,"experiment_id":%v}`, artifact, experiment))
	u.expect(fmt.Sprintf("POST /evidence/%v/verify", evidence), `{"verification_method":"ran it again"}`, 200, `"verifications":[{`)
	u.expect(fmt.Sprintf("GET /memories/%v?structured_type=evidence", evidence), "", 200, `"claim":"It is slower"`)
	u.expect(fmt.Sprintf("GET /memories/%v?structured_type=artifact", evidence), "", 404, "no artifact")
	u.expect(fmt.Sprintf("PATCH /experiments/%v", experiment), `{"status":"failed"}`, 200, `"status":"failed"`)
	u.expect(fmt.Sprintf("GET /experiments/%v", experiment), "", 200, `"name":"profile"`, `"claim":"It is slower"`, `"id":"tour-1"`)

	u.expect("POST /absorb", `{"facts":["Taxes are rounded in src/tax.go"],"code_commit":"abc","code_files":[{"path":"src/tax.go","digest":"1"}]}`, 200)
	u.expect("POST /context", `{"query":"Where are taxes rounded?"}`, 200, `"files":{"src/tax.go":"1"}`)
}
