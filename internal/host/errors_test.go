package host

import (
	"fmt"
	"strings"
	"testing"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/store"
)

func TestDiskFaultIsNamedWithoutTheOperatorsDetail(t *testing.T) {
	c := Call{openStore: &openStore{Name: "default"}}
	for want, fault := range map[string]error{"is full": store.ErrDiskFull, "is read-only": store.ErrDiskReadOnly} {
		cause := fmt.Errorf("/srv/private: %w", fault)
		for _, err := range []error{c.Explain(cause), c.Explain(c.Unavailable(t.Context(), cause))} {
			if got := api.ErrorOf(err).Message; !strings.Contains(got, want) || strings.Contains(got, "private") {
				t.Errorf("%v is told as %q", err, got)
			}
		}
	}
}
