package server

func tourEntities(u user) {
	u.expect("POST /memories", `{"content":"Zoë Ångström fixed web/cart.ts for #4711"}`, 201, "Zoë")
	u.expect("GET /entities?query=zoe+angstrom", "", 200, `"name":"Zoë Ångström","kind":"name","count":1,"memories":[{`)
	u.expect("GET /entities?name=%234711", "", 200, `"kind":"ticket"`)
	u.expect("GET /entities?query=cart.ts&memories=0", "", 200, `"count":1,"memories":[]`)
	u.expect("GET /entities?cursor=x", "", 400, "cursor")
	u.expect("GET /graph?entity=web/cart.ts", "", 200, `"to":"entity:#4711","type":"mentions"`)
	u.expect("GET /graph?limit=1", "", 200, `"truncated":true`)
	u.expect("GET /graph?depth=7", "", 400, "depth")
	u.expect("GET /graph?memory_id=99999", "", 404, "99999")
}
