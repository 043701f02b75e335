package server

func tourDocuments(u user) {
	const guide = `"key":"ops/guide.md","project":"shop"`
	u.expect("POST /documents", `{`+guide+`,"content":"# Gates\r\n\r\nThe gate is blue.\r\n\r\nIt opens at six. "}`, 200, `"version":1`, `"added":2`)
	u.keyed("guide").expect("POST /documents", `{`+guide+`,"content":"# Gates\n\nThe gate is red.\n\nIt opens at six."}`, 200,
		`"version":2`, `"unchanged":1`, `"superseded":1`)
	u.as("reader").expect("GET /documents?project=shop", "", 200, `"total":1`)
	u.as("reader").expect("GET /document?key=ops/guide.md&version=1", "", 200, `"content":"# Gates\r\n\r\nThe gate is blue.\r\n\r\nIt opens at six. "`)
	u.expect("DELETE /document?key=ops/guide.md", "", 200, `"deleted_ids"`)
	u.expect("GET /document?key=ops/guide.md", "", 404, "not_found")
}
