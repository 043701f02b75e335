package server

import (
	"testing"

	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/service/servicetest"
)

func TestImportTakesADateOrder(t *testing.T) {
	u := start(t, servicetest.New(t, host.Options{})).user("admin")
	const sheet = "content,date\nOwls hunt at dusk,01/02/2024"
	u.expect("POST /import?strategy=merge", sheet, 400, "date_order")
	u.expect("POST /import?strategy=merge&date_order=ymd", sheet, 400, "must be dmy or mdy")
	u.expect("POST /import?strategy=merge&date_order=dmy", sheet, 200, `"written":1`)
	u.expect("GET /memories/1", "", 200, `"created_at":"2024-02-01`)
}
