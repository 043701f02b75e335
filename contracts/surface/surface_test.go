package surface

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

type recorder struct {
	testing.TB
	failures string
}

func (r *recorder) Errorf(format string, args ...any) { r.failures += fmt.Sprintf(format, args...) }

func TestALostLineAndAnUnlistedOneBothFail(t *testing.T) {
	t.Setenv("MEMWEIR_TEST_EXTEND", "")
	text, err := os.ReadFile("abi.txt")
	if err != nil {
		t.Fatal(err)
	}
	lines, r := strings.Split(strings.TrimSpace(string(text)), "\n"), &recorder{TB: t}
	if Check(r, "abi", lines); r.failures != "" {
		t.Fatal(r.failures)
	}
	Check(r, "abi", append(lines[1:], "export brand_new"))
	for _, want := range []string{"gone or changed:\n" + lines[0], "EXTEND=1:\nexport brand_new"} {
		if !strings.Contains(r.failures, want) {
			t.Errorf("%q is missing from: %s", want, r.failures)
		}
	}
}
