package smoke

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	cdplog "github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/memweir/memweir/smoke/rig"
)

// A consoleTab is Chromium on the console. It notes errors, policy violations and requests to other origins.
type consoleTab struct {
	t      *testing.T
	ctx    context.Context
	origin string
	server *rig.Server
	link   *consoleLink

	lastClick time.Time
	lastSpot  [2]float64

	mu       sync.Mutex
	problems []string
}

// openConsole shows the sign-in form, through a link that the test controls.
func openConsole(t *testing.T, server *rig.Server) *consoleTab {
	t.Helper()
	link := newConsoleLink(t, server.URL)
	tab := openBrowser(t, link.URL)
	tab.server, tab.link = server, link
	return tab
}

func openBrowser(t *testing.T, origin string) *consoleTab {
	t.Helper()
	path, err := exec.LookPath(cmp.Or(os.Getenv("MEMWEIR_TEST_CHROMIUM"), "chromium"))
	if err != nil {
		t.Fatalf("this test needs Chromium; install it, or set MEMWEIR_TEST_CHROMIUM: %v", err)
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.WSURLReadTimeout(time.Minute))
	ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	tab := &consoleTab{t: t, ctx: ctx, origin: origin}
	check(t, chromedp.Listen(ctx, tab.note))
	_, err = chromedp.Call(ctx, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	check(t, err)
	tab.do(chromedp.EmulateViewport(1200, 800), chromedp.Navigate(origin+"/"))
	return tab
}

// part runs a subtest, which fails if the browser reports a problem. The parts after a failed one are not run.
func (c *consoleTab) part(name string, test func(*consoleTab)) {
	parent := c.t
	passed := parent.Run(name, func(t *testing.T) {
		c.t = t
		test(c)
		c.mu.Lock()
		defer c.mu.Unlock()
		if len(c.problems) > 0 {
			t.Errorf("the browser reported %q", c.problems)
		}
	})
	if c.t = parent; !passed {
		parent.FailNow()
	}
}

// api sends a request as a second writer with an admin's token would. The path is under /api/v2.
func (c *consoleTab) api(method, path string, body any) (answer map[string]any) {
	c.t.Helper()
	if body == nil {
		body = struct{}{}
	}
	err := c.server.Send(method, "/api/v2/"+path, body, &answer)
	if refusal, ok := errors.AsType[*rig.Refusal](err); ok && refusal.Status == http.StatusCreated {
		err = json.Unmarshal([]byte(refusal.Body), &answer)
	}
	check(c.t, err)
	return answer
}

func (c *consoleTab) note(event any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch e := event.(type) {
	case *cdplog.EventEntryAdded: // policy violations and failed requests
		if e.Entry.Level == "error" || e.Entry.Level == "warning" {
			c.problems = append(c.problems, e.Entry.Text+" "+e.Entry.URL)
		}
	case *runtime.EventExceptionThrown:
		c.problems = append(c.problems, fmt.Sprintf("exception: %+v", e.ExceptionDetails.Exception))
	case *runtime.EventConsoleAPICalled:
		c.problems = append(c.problems, "console."+string(e.Type))
	case *network.EventRequestWillBeSent: // a date field's own icon is a data URL
		if url := e.Request.URL; !strings.HasPrefix(url, c.origin+"/") && !strings.HasPrefix(url, "data:") {
			c.problems = append(c.problems, "request to "+url)
		}
	}
}

// excuse drops the problems that mention text, and fails if there were none.
func (c *consoleTab) excuse(text string) {
	c.t.Helper()
	for deadline := time.Now().Add(20 * time.Second); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		c.mu.Lock()
		before := len(c.problems)
		c.problems = slices.DeleteFunc(c.problems, func(problem string) bool { return strings.Contains(problem, text) })
		found := len(c.problems) < before
		c.mu.Unlock()
		if found {
			return
		}
	}
	c.t.Errorf("the browser reported nothing with %q", text)
}

func (c *consoleTab) do(steps ...chromedp.Action[chromedp.Void]) {
	c.t.Helper()
	ctx, cancel := context.WithTimeout(c.ctx, time.Minute)
	defer cancel()
	check(c.t, chromedp.Do(ctx, steps...))
}

func (c *consoleTab) eval(script string) string {
	c.t.Helper()
	result, err := chromedp.Run(c.ctx, chromedp.Evaluate[string]("String("+script+")"))
	check(c.t, err)
	return result
}

func (c *consoleTab) await(condition string) {
	c.t.Helper()
	for deadline := time.Now().Add(20 * time.Second); c.eval("Boolean("+condition+")") != "true"; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			c.t.Fatalf("never true: %s\nAt %s, the page says:\n%s", condition, c.eval("location.hash"),
				c.eval(`[...document.querySelectorAll("dialog, #notices, main")].map(e => e.innerText).join("\n") || document.body.innerText`))
		}
	}
}

// see waits until the first element that selector finds holds text.
func (c *consoleTab) see(selector, text string) {
	c.t.Helper()
	c.await(fmt.Sprintf("document.querySelector(%q)?.textContent.includes(%q)", selector, text))
}

func (c *consoleTab) count(selector string, want int) {
	c.t.Helper()
	c.await(fmt.Sprintf("document.querySelectorAll(%q).length === %d", selector, want))
}

// press sends each key's text with its going down, so that a shortcut can keep it from being typed, as on a keyboard.
func (c *consoleTab) press(keys string) {
	c.t.Helper()
	for _, key := range keys {
		events := kb.Encode(key)
		down, up := events[0], events[len(events)-1]
		down.Text = events[1].Text
		for _, event := range []*input.DispatchKeyEventParams{down, up} {
			_, err := chromedp.Call(c.ctx, input.DispatchKeyEvent, *event)
			check(c.t, err)
		}
	}
}

// idle waits until nothing is being loaded or saved.
func (c *consoleTab) idle() {
	c.t.Helper()
	c.await(`document.querySelector('#view[aria-busy="false"]') && !document.querySelector('[aria-busy="true"], [data-saving]')`)
}

// aim scrolls to an element and returns its middle, once nothing covers that and a click there is a new gesture.
func (c *consoleTab) aim(selector string) (x, y float64) {
	c.t.Helper()
	c.await(fmt.Sprintf(`(target => {
		if (!target || target.matches("[data-saving] :not(#stop-waiting)")) return false;
		target.scrollIntoView({block: "nearest", inline: "nearest"});
		const box = target.getClientRects()[0];
		window.spot = box && [box.x + box.width / 2, box.y + box.height / 2];
		return box && target.contains(document.elementFromPoint(...spot));
	})(document.querySelector(%q))`, selector))
	var spot [2]float64
	check(c.t, json.Unmarshal([]byte(c.eval("JSON.stringify(spot)")), &spot))
	if wait := doubleClickTime - time.Since(c.lastClick); wait > 0 && math.Hypot(spot[0]-c.lastSpot[0], spot[1]-c.lastSpot[1]) < 30 {
		time.Sleep(wait)
		return c.aim(selector)
	}
	c.lastSpot = spot
	return spot[0], spot[1]
}

// doubleClickTime is a little over the time within which the console takes two clicks on one spot for one gesture.
const doubleClickTime = 520 * time.Millisecond

func (c *consoleTab) click(selector string, options ...chromedp.MouseOption) {
	c.t.Helper()
	x, y := c.aim(selector)
	c.do(chromedp.MouseClickXY(x, y, options...))
	c.lastClick = time.Now()
}

// doubleClick lets the first click take its full effect before the second lands on the same spot.
func (c *consoleTab) doubleClick(selector string) {
	c.t.Helper()
	c.click(selector)
	c.idle()
	c.do(chromedp.MouseClickXY(c.lastSpot[0], c.lastSpot[1], chromedp.ClickCount(2)))
	c.lastClick = time.Now()
	c.idle()
}

// choose gives a field its value.
func (c *consoleTab) choose(selector, value string) {
	c.t.Helper()
	c.eval(fmt.Sprintf(`(field => { field.value = %q; for (const name of ["input", "change"]) field.dispatchEvent(new Event(name, {bubbles: true})) })(document.querySelector(%q))`, value, selector))
}

// visit loads an address afresh, as a link from elsewhere would.
func (c *consoleTab) visit(route string) {
	c.t.Helper()
	c.eval(fmt.Sprintf("history.replaceState(null, '', %q)", "#/"+route))
	c.do(chromedp.Reload())
	c.idle()
}

// open goes to an address as a link in the console would, which is quicker than visit.
func (c *consoleTab) open(route string) {
	c.t.Helper()
	c.eval(fmt.Sprintf(`history.pushState(null, "", %q), dispatchEvent(new HashChangeEvent("hashchange"))`, "#/"+route))
	c.idle()
}

// tabAt waits for a tab whose address ends so. One that a Ctrl-click opens has no opener to find it by.
func (c *consoleTab) tabAt(end string) target.ID {
	c.t.Helper()
	for deadline := time.Now().Add(20 * time.Second); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		tabs, err := chromedp.Targets(c.ctx)
		check(c.t, err)
		if i := slices.IndexFunc(tabs, func(tab *target.Info) bool { return strings.HasSuffix(tab.URL, end) }); i >= 0 {
			return tabs[i].TargetID
		}
	}
	c.t.Fatalf("no tab opened at %s", end)
	return ""
}

// look sets the window's width, and the system's theme to "light" or "dark".
func (c *consoleTab) look(width int64, scheme string) {
	c.t.Helper()
	c.do(chromedp.EmulateViewport(width, 800))
	_, err := chromedp.Call(c.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
	check(c.t, err)
}

// inEachLook checks that the page fits at a phone's width, in dark and in light, and photographs it in each.
func (c *consoleTab) inEachLook(name string) {
	c.t.Helper()
	for _, look := range []struct {
		name, scheme string
		width        int64
	}{{"phone", "light", 390}, {"dark", "dark", 1200}, {"light", "light", 1200}} {
		c.look(look.width, look.scheme)
		c.wantNoOverflow(name + " in " + look.name)
		c.photograph(name + "-" + look.name)
	}
}

func (c *consoleTab) signIn(token string) {
	c.t.Helper()
	c.count("#token:focus", 1)
	c.choose("#token", token)
	c.press(kb.Enter)
}

// photograph saves the page in MEMWEIR_TEST_SCREENSHOTS, if that names a directory.
func (c *consoleTab) photograph(name string) {
	c.t.Helper()
	if dir := os.Getenv("MEMWEIR_TEST_SCREENSHOTS"); dir != "" {
		picture, err := chromedp.Run(c.ctx, chromedp.FullScreenshot(100))
		check(c.t, err)
		check(c.t, os.WriteFile(filepath.Join(dir, name+".png"), picture, 0o600))
	}
}

func (c *consoleTab) wantNoOverflow(what string) {
	c.t.Helper()
	if extra := c.eval("document.documentElement.scrollWidth - document.documentElement.clientWidth"); extra != "0" {
		c.t.Errorf("%s is %s px too wide", what, extra)
	}
}
