package server

import (
	"fmt"
	"regexp"
)

func tourRefiling(u user) {
	created := u.expect("POST /memories", `{"project":"attic","content":"The ladder is behind the door","metadata":{"project":"shed"}}`, 201)
	id := regexp.MustCompile(`"id":(\d+)`).FindStringSubmatch(created.text)[1]
	preview := u.as("reader").expect("POST /refile/preview", "", 200, `"proposal":{"project":"shed"},"approved":false`)
	digests := regexp.MustCompile(`"project":"attic",("content_sha256":"\w+","metadata_sha256":"\w+")`).FindStringSubmatch(preview.text)[1]
	move := fmt.Sprintf(`{"id":%s,"from":"attic","to":"shed",%s}`, id, digests)
	for body, fault := range map[string]string{
		`{"moves":{}}`: "moves: must be an array", `{"moves":[]}`: "moves: must have 1 to 1000", `{"moves":[7]}`: "moves[0]: must be a JSON object",
		`{"moves":[{"id":1}]}`: "moves[0]: content_sha256: is required", `{"moves":[{"colour":1}]}`: "moves[0]: has the unknown field",
		`{"moves":[{"id":1,"to":"My Shed",` + digests + `}]}`: "moves[0].to: must be 1 to 64",
	} {
		u.expect("POST /refile/apply", body, 400, fault)
	}
	u.keyed("refile").expect("POST /refile/apply", `{"moves":[`+move+`]}`, 200, `"outcome":"applied"`)
	u.expect("POST /projects/rename", `{"from":"shed","to":"barn"}`, 200, `"moved":1`, `"next_cursor":null`)
	u.expect("PATCH /memories/"+id, `{"project":""}`, 200, `"project":null`, `"moved":{"from":"barn"`)
	u.expect("GET /memories/"+id+"/history", "", 200, `"move":"rename","project":"shed","new_project":"barn"`)
}
