package client

import (
	"testing"

	"github.com/memweir/memweir/internal/service"
)

func TestARefusalKeepsTheServersCode(t *testing.T) {
	for _, code := range []string{
		"bad_request", "unknown_store", "store_forbidden", "forbidden", "module_failed", "not_found", "admission", "key_conflict",
		"in_progress", "import_in_progress", "conflict", "writes_unsupported", "payload_too_large", "store_unavailable", "internal",
	} {
		if got := service.Code(&Error{Code: code}); got != code {
			t.Errorf("%s became %s", code, got)
		}
	}
}
