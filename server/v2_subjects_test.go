package server

import "regexp"

func tourSubjects(u user) {
	u.expect("POST /api/v2/tokens", `{"stores":["default"],"role":"admin","subject":"ana"}`, 400, "subject: does not go with the role admin")
	u.expect("POST /api/v2/tokens", `{"stores":["default"],"subject":""}`, 400, "subject")
	made := u.expect("POST /api/v2/tokens", `{"stores":["default"],"subject":"eu/Ana B%"}`, 201, `"subject":"eu/Ana B%"`)
	u.tokens["ana"] = regexp.MustCompile(`mw_\w+`).FindString(made.text)
	ana := u.as("ana")
	ana.expect("GET /api/v2/stores", "", 200, `"subject":"eu/Ana B%"`)
	ana.expect("POST /memories", `{"content":"Prefers email","metadata":{"thread":"t1"}}`, 201, `"subjects":["eu/Ana B%"]`)
	ana.expect("GET /memories?subject_only=true", "", 200, `"total":1`)
	u.expect("GET /subjects?kind=subject&query=eu/", "", 200, `"subjects":[{"name":"eu/Ana B%","count":1,"retired":0,`)
	ana.expect("GET /subjects/eu%2FAna%20B%25/export", "", 200, "Prefers email")
	ana.expect("GET /subjects/bob/export", "", 403, "its own subject")
	ana.expect("DELETE /subjects/eu%2FAna%20B%25", "", 403, "needs the role admin")
	u.expect("DELETE /subjects/eu%2FAna%20B%25?dry_run=true", "", 200, `"dry_run":true,"memories":1,`)
	ana.expect("GET /memories?subject_only=true", "", 200, `"total":1`)
	u.expect("DELETE /subjects/eu%2FAna%20B%25", "", 200, `"dry_run":false,"memories":1,`, `"tokens_left":[]`)
	ana.expect("GET /memories", "", 401, "revoked")
}
