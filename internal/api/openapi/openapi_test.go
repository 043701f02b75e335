package openapi

import (
	"bytes"
	"os"
	"testing"

	"github.com/memweir/memweir/contracts"
)

func TestTheDocumentIsAsPromisedByTheTable(t *testing.T) {
	document, err := Document()
	switch {
	case err != nil:
		t.Fatal(err)
	case bytes.Equal(document, contracts.OpenAPI):
	case os.Getenv("MEMWEIR_TEST_EXTEND") == "":
		t.Error("contracts/memweir-api/openapi.json differs from the table of operations; scripts/generate writes it again")
	default:
		if err := os.WriteFile("../../../contracts/memweir-api/openapi.json", document, 0o644); err != nil {
			t.Fatal(err)
		}
	}
}
