package server

func tourConversations(u user) {
	const history = `{"thread":"ticket 7","project":"shop","subjects":["ana"],"messages":[
		{"role":"user","name":"Ana","id":"a","at":"2026-03-01T12:00:00Z","content":"My kettle leaks"},
		{"role":"assistant","content":null},
		{"role":"assistant","id":2,"content":[{"type":"text","text":"Since when?"}]}]}`
	u.keyed("chat").expect("POST /conversations", history, 200, `"skipped":0`, `"without_text":1`)
	u.expect("POST /conversations", history, 200, `"turn_ids":[]`, `"skipped":2`)
	u.expect("POST /conversations", `{"thread":"t","messages":[{"content":"Hello"}]}`, 400, "messages[0].role")
	u.expect("POST /conversations", `{"thread":"t","extract":true,"messages":[{"role":"user","content":"Hello"}]}`, 400, "MEMWEIR_LLM_MODEL")
	u.as("reader").expect("GET /conversations?thread=ticket+7&subject=ana&limit=1", "", 200,
		`"id":"a","role":"user","name":"Ana","content":"My kettle leaks","at":"2026-03-01T12:00:00Z"}],"total":2`)
	u.expect("GET /conversations?thread=none", "", 200, `"messages":[]`)
	u.expect("POST /search", `{"query":"My kettle leaks","limit":1,"neighbours":1}`, 200, `"after":[`, "Since when?")
}
