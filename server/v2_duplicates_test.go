package server

import (
	"fmt"
	"regexp"
)

func tourDuplicates(u user) {
	create := func(content, more string, status int, parts ...string) string {
		reply := u.expect("POST /memories", fmt.Sprintf(`{"project":"dups","content":%q%s}`, content, more), status, parts...)
		return regexp.MustCompile(`"id":(\d+)`).FindStringSubmatch(reply.text)[1]
	}
	const first, second = "Backups go to cold storage every night", "Every night the backups go to cold storage"
	a := create(first, `,"tags":["ops"],"metadata":{"owner":"ana","tier":1}`, 201)
	create(second, `,"dedup_threshold":0.9`, 200, `"dedup_hit":true`, `"dedup_threshold":0.9`, `"action":"skipped"`, first)
	create(second, `,"on_similar":"skip"`, 200, `"dedup_hit":true`)
	b := create(second, `,"on_similar":"merge_metadata","tags":["db"],"metadata":{"tier":2}`, 201, `"metadata":{"owner":"ana","tier":2}`)
	c := create(first, `,"on_similar":"warn","dedup_threshold":0.5`, 201, `"dedup_hit":false`, `"similar_existing":{"id":`+a)
	create("Bananas ripen faster in a paper bag", `,"dedup":true`, 201, `"dedup_hit":false`)
	create(first, `,"dedup":true,"metadata":{"user_id":"bo"}`, 201)
	u.expect("POST /memories", `{"content":"x","dedup_threshold":85}`, 400, "dedup_threshold")

	ids := fmt.Sprintf("[%s,%s,%s]", a, b, c)
	u.expect("GET /duplicates?project=dups", "", 200, `"ids":`+ids, `"total":1`)
	u.expect("GET /duplicates?project=dups&threshold=1&judge=false", "", 200, fmt.Sprintf(`"ids":[%s,%s]`, a, c))
	u.expect("GET /duplicates?threshold=NaN", "", 400, "threshold")
	u.expect("POST /merge", `{"ids":[`+a+`,`+a+`]}`, 400, "ids: must name each memory once")
	merged := u.keyed("m").expect("POST /merge", `{"ids":`+ids+`}`, 200,
		`"content":"`+first+`\n\n---\n\n`+second+`"`, `"tags":["ops","db"]`, `"metadata":{"merged_from":`+ids+`,"owner":"ana","tier":1}`)
	u.keyed("m").expect("POST /merge", `{"ids":`+ids+`}`, 200, merged.text)
	u.expect("POST /merge", `{"ids":`+ids+`}`, 409, "only live memories")
	u.expect("GET /duplicates?project=dups", "", 200, `"clusters":[]`)
}
