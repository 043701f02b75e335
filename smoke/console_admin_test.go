package smoke

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/memweir/memweir/wasm/wasmtest"
)

// chooseModule gives the dialog's file field a module.
func (c *consoleTab) chooseModule(code []byte) {
	c.t.Helper()
	c.do(chromedp.SetUploadFiles(chromedp.CSS("dialog [name=module]"), []string{saveModule(c.t, code)}))
}

// replace has a second writer ask for a new memory to supersede an old one, which calls the gates.
func (c *consoleTab) replace(old, fact string) {
	c.t.Helper()
	id := c.remember(old, map[string]any{"project": "policy"})
	c.api("POST", "default/absorb", map[string]any{"facts": []string{fact}, "project": "policy", "metadata": map[string]any{"supersedes": []int{id}}})
}

func pagesModules(c *consoleTab) {
	veto := wasmtest.Echoing(fmt.Sprintf(`{"verdict":"veto","reason":%q}`, markup), wasmtest.GateExport)
	c.open("default/modules")
	c.click("#deploy")
	c.chooseModule([]byte("not WebAssembly"))
	c.choose("dialog [name=name]", "keep")
	c.click("#submit")
	c.see("dialog .problem", "module")
	c.excuse("400")
	c.chooseModule(wasmtest.Gate(wasmtest.Pass))
	c.choose("dialog [name=mode]", "live")
	c.choose("dialog [name=config]", `{"tags": ["pinned"]}`)
	c.press(kb.Enter)
	c.see(".heading", "keeplive")
	c.replace("Logs are kept for 90 days", "Logs are kept for 7 days")

	c.click("#shadow")
	c.chooseModule(veto)
	c.click("#replay")
	c.see(".replayed", "Was superseded, would be kept")
	c.looksRight("deploy")
	c.click("#submit")
	c.see(".heading", "keep-nextshadow")
	c.replace("Releases need two approvals", "Releases need one approval")
	c.open("default/modules?verdict=veto")
	c.count(".step", 1)
	c.see(".step", "vetoshadowkeep-next")
	c.see(".step p", markup)
	c.see(".step pre", `"pinned"`)
	c.looksRight("modules")

	c.open("default/module?name=keep&tab=versions")
	c.click("#deploy")
	c.choose("dialog [name=mode]", "shadow")
	c.see("dialog .notice.warn", "then decides nothing")
	c.chooseModule(veto)
	c.click("#submit")
	c.see(".heading", "keepshadow")
	c.looksRight("module")
	c.click("#roll-back")
	c.api("DELETE", "default/modules/keep", struct{}{})
	c.click("#submit")
	c.see("#toast", "someone has changed keep")
	c.click("#bring-back")
	c.click("#roll-back")
	c.click("#submit")
	c.see(".heading", "keeplive")
	c.count("tbody tr", 1)
}

// signInClient has a client sign in by OAuth, which the holder of token allows.
func signInClient(c *consoleTab, name, token string) {
	c.t.Helper()
	team := &team{url: c.server.URL, token: token, http: &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}}
	id, page := team.register(c.t, name, unvisitedCallback)
	back, err := team.allow(page + "&resource=" + url.QueryEscape(pagesURL+"/mcp"))
	check(c.t, err)
	_, err = team.postForm(team.url+"/oauth/token", codeForm(id, back.Get("code")))
	check(c.t, err)
}

func pagesTokens(c *consoleTab) {
	c.open("default/tokens")
	c.see("tbody", "this sign-in")
	c.count("tbody button", 0) // The first token is in the tokens file.
	c.click("#new-token")
	c.press("laptop" + kb.Enter)
	c.count("#secret:focus", 1)
	secret := c.eval(`document.querySelector("#secret").value`)
	c.idle()
	c.press(kb.Escape)
	c.count("dialog", 0)
	if strings.Contains(c.eval("document.documentElement.outerHTML + location.href + JSON.stringify(sessionStorage)"), secret) {
		c.t.Error("the token outlives its dialog")
	}

	signInClient(c, "<img src=x>", secret)
	c.click("#tab-clients")
	c.see("tbody", "Calls itself <img src=x>")
	c.see("tbody", "allowed by laptop")
	c.looksRight("clients")
	c.open("default/tokens?q=laptop")
	c.click("tbody button")
	c.see("dialog", "sign-in of 1 client")
	c.click("#submit")
	c.see(".empty", "Nothing matches")

	c.open("default/audit")
	c.see("tbody tr", "token revoked")
	c.see("tbody", "module rolled back")
	c.looksRight("audit")
	c.choose("#filter-store", "other")
	c.see(".empty", "Nothing matches")
}
