package contract

import (
	"strings"
	"testing"
)

func TestValidateChecksTheVectors(t *testing.T) {
	const abi = "../../wasm-abi/v1/"
	const veto = abi + "vectors/gate/veto.json"
	for want, damage := range map[string]func(checkout){
		"wasm-abi/v1: README.md: changed":  func(c checkout) { c.write(abi+"README.md", "") },
		"does not fit schemas/vector":      func(c checkout) { c.replace(veto, `"description"`, `"about"`) },
		"does not fit schemas/gate-input":  func(c checkout) { c.replace(veto, `0.875`, `"high"`) },
		"does not fit schemas/gate-output": func(c checkout) { c.replace(veto, `"veto"`, `"deny"`) },
		"but filed under gate":             func(c checkout) { c.replace(veto, `"gate"`, `"project"`) },
		"no vector for the hook project":   func(c checkout) { c.remove(abi + "vectors/project") },
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			c := newCheckout(t)
			damage(c)
			got, err := Validate(c.root)
			if err != nil || got.OK || !strings.Contains(got.String(), want) {
				t.Errorf("got %v, %v", got, err)
			}
		})
	}
}
