package hook

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/memweir/memweir/internal/api"
)

// repository has a.go and an .env file, and returns its folder src.
func repository(t testing.TB) string {
	top := t.TempDir()
	for name, text := range map[string]string{
		".git/HEAD": "ref: refs/heads/main\n", "src/a.go": "package a\n", ".env": "MODE=development\r\nLAMP='quiet-harbour' # ours\r\nDB=pg://app:Zharbour9@db/x\nMAIN=src/a.go\nGO=1.24.0\n",
		"src/rollout": `{"payload":{"item":{"id":"c1","exit_code":3}}}` + "\n" + `{"payload":{"item":{"id":"c2","exit_code":0}}}` + "\n" + `{"torn "c1"`,
	} {
		if os.MkdirAll(filepath.Dir(filepath.Join(top, name)), 0o700) != nil || os.WriteFile(filepath.Join(top, name), []byte(text), 0o600) != nil {
			t.Fatal("cannot write", name)
		}
	}
	return filepath.Join(top, "src")
}

func observe(t *testing.T, cwd, fields string) (api.SentObservation, bool) {
	t.Helper()
	input := Input{Event: "PostToolUse", SessionID: "s", Cwd: cwd, TranscriptPath: filepath.Join(cwd, "rollout")}
	if err := json.Unmarshal([]byte("{"+strings.ReplaceAll(fields, "CWD", filepath.ToSlash(cwd))+"}"), &input); err != nil {
		t.Fatal(err, fields)
	}
	request, kept := Observe(input, ConversationOf(filepath.Join(cwd, "state"), input))
	return request.Observations[0], kept
}

func quoted(text string) string {
	encoded, _ := json.Marshal(text)
	return string(encoded)
}

func command(line string) string {
	return `"tool_name":"Bash","tool_input":{"command":` + quoted(line) + `}`
}
func typed(text string) string {
	return `"hook_event_name":"UserPromptSubmit","prompt":` + quoted(text)
}
func failing(output string) string {
	return `,"hook_event_name":"PostToolUseFailure","error":` + quoted(output)
}

// The payloads have the shapes that Claude Code 2.1 and Codex 0.177 send.
func TestEventsBecomeObservations(t *testing.T) {
	cwd := repository(t)
	for _, c := range [][2]string{
		{typed("Fix @a.go, in development"), "prompt|Fix @a.go, in development||[src/a.go]"},
		{typed("Port src/a.go to 1.24.0"), "prompt|Port src/a.go to 1.24.0||[]"},
		{typed("DEBUG=1 make fails"), "prompt|DEBUG=1 make fails||[]"},
		{typed("<private>all of it</private>"), "prompt|[private]||[]"},
		{typed("A task has ended") + `,"source":"system"`, ""},
		{command("cat a.go") + `,"tool_response":{"stdout":"Exit code 1","stderr":"","interrupted":false}`, "command|cat a.go||[src/a.go]"},
		{command("make") + failing("Exit code 3\nout\n\x1b[31merr\x1b[0m"), "failure|make|Exit code 3\nout\nerr|[]"},
		{command("node x") + failing("row.key is not process.env"), "failure|node x|row.key is not process.env|[]"},
		{command("make") + failing("stopped") + `,"is_interrupt":true`, ""},
		{command("cat >b <<EOF\nbody\nEOF"), "command|cat >b <<EOF …||[]"},
		{command("echo A=b >> ../.env"), "command|echo …4e83 ../.env||[.env]"},
		{command("memweir search x"), ""},
		{`"tool_name":"Write","tool_input":{"file_path":"CWD/new/b.go","content":"x"}`, "edit|Write src/new/b.go||[src/new/b.go]"},
		{`"tool_name":"Edit","tool_input":{"file_path":"CWD/a.go"}` + failing("not found"), "failure|Edit src/a.go|not found|[src/a.go]"},
		{`"tool_name":"Read","tool_input":{"file_path":"/elsewhere/x"},"tool_response":{"file":{"content":"x"}}`, "read|Read /elsewhere/x||[/elsewhere/x]"},
		{`"tool_name":"WebFetch","tool_input":{"url":"u"}`, "tool|WebFetch||[]"},
		{`"tool_name":"mcp__memweir__memory_absorb","tool_input":{"facts":["x"]}`, ""},
		{`"tool_name":"TodoWrite","tool_input":{"todos":[{"content":"a","status":"completed"},{"content":"b\nc","status":"pending"}]}`, "todos|b c||[]"},
		{`"tool_name":"TaskCreate","tool_input":{"subject":"one"},"tool_response":{"task":{"id":"1"}}`, "todos|one||[]"},
		{`"tool_name":"TaskCreate","tool_input":{"subject":"two"},"tool_response":{"task":{"id":"2"}}`, "todos|one\ntwo||[]"},
		{`"tool_name":"TaskUpdate","tool_input":{"taskId":"1","status":"completed"}`, "todos|two||[]"},
		{`"tool_name":"update_plan","tool_input":{"plan":[{"step":"a","status":"completed"}]}`, "todos|||[]"},
		{command("make") + `,"turn_id":"t","tool_use_id":"c1","tool_response":"out\n"`, "failure|make|Exit code 3\nout|[]"},
		{command("make") + `,"turn_id":"t","tool_use_id":"c2","tool_response":"Exit code: 1"`, "command|make||[]"},
		{command("make") + `,"turn_id":"t","tool_response":"Exit code: 2\nWall time: 1 s\nOutput:\nno rule"`, "failure|make|Exit code 2\nno rule|[]"},
		{`"tool_name":"shell","tool_input":{"command":["bash","-lc","make"]},"tool_response":"{\"output\":\"no\",\"metadata\":{\"exit_code\":1}}"`, "failure|make|Exit code 1\nno|[]"},
		{`"tool_name":"apply_patch","tool_input":{"command":"*** Begin Patch\n*** Update File: a.go\n*** Move to: ../b.go\n+x\n*** End Patch\n"},` +
			`"tool_response":"Exit code: 0\nWall time: 0.2 seconds\nOutput:\nSuccess."`, "edit|apply_patch src/a.go b.go||[src/a.go b.go]"},
	} {
		got := ""
		if o, kept := observe(t, cwd, c[0]); kept {
			got = fmt.Sprintf("%s|%s|%s|%v", o.Kind, o.Text, o.Error, o.Files)
		}
		if got != c[1] {
			t.Errorf("%s\ngave %q, want %q", c[0], got, c[1])
		}
	}
}

func TestNoSecretIsInAnObservation(t *testing.T) {
	cwd, token := repository(t), "ghp_"+strings.Repeat("harbour7", 5)
	t.Setenv("SHOP_TOKEN", "harbour-master")
	key := "-----BEGIN RSA PRIVATE KEY-----\nProc-Type: 4\n" + strings.Repeat("harbourAAAA0123456789\n", 400) + "-----END RSA PRIVATE KEY-----"
	events := []string{
		typed("use quiet-harbour and harbour-master"), typed("a <private>harbour"), typed("put X_Y=harbour in .env"), typed("see\nX_Y=harbour\n"), typed(key),
		typed("<private>" + strings.Repeat("harbour ", 9000) + "</private> go"),
		typed("Zharbour9 is rejected"), command("docker login -u me -p harbour"), command("echo harbour | helm registry login --password-stdin"),
		command("gh secret set A --body harbour"), command("curl -b s=harbour x"),
		command("echo harbour >> .env"), command("X=harbour tee .env.local"), command("sed -i s/a/harbour.key/ conf/prod.env"), command("grep harbour .e*"),
		command("printf 'harbour " + strings.Repeat("x ", 9000) + "' >.env"), command("echo <private>harbour/.env</private>"),
		command("cat .env; false") + failing("harbour"), command("env | grep X; false") + failing("x=harbour"), command("printenv X; false") + failing("harbour"),
		command("echo $X_Y; false") + failing("harbour"), command("cat ~/.aws/credentials x") + failing("harbour"),
		command("grep -r x . y") + failing("./.env:x=harbour"), command("make") + failing("+X_Y=a harbour"), command("make") + failing("no quiet-harbour"),
		command("make") + failing(key), command("make") + failing("<private>"+strings.Repeat("harbour\n", 2000)+"</private>"),
		`"tool_name":"Edit","tool_input":{"file_path":"CWD/.env","old_string":"harbour"}` + failing("String not found: harbour"),
		`"tool_name":"Grep","tool_input":{"pattern":"harbour","glob":".env*"}` + failing("bad pattern harbour"),
		`"tool_name":"apply_patch","tool_input":{"command":"*** Update File: .env\n-harbour\n"},"tool_response":"Exit code: 1\nOutput:\nharbour"`,
		`"tool_name":"TodoWrite","tool_input":{"todos":[{"content":"rotate ` + token + `","status":"pending"}]}`,
	}
	for _, edge := range []int{textChars / 3, textChars - textChars/3, textChars, windowBytes} { // wherever a cut falls
		for pad := edge - len(token); pad < edge; pad += 9 {
			filler := strings.Repeat(" ", pad)
			events = append(events, typed("a"+filler+token), command("make")+failing(token+filler+"z"), command("make")+failing(filler+token+filler+filler))
		}
	}
	for _, event := range events {
		o, kept := observe(t, cwd, event)
		if o.ID = ""; !kept || strings.Contains(fmt.Sprint(o), "harbour") || len([]rune(o.Text)) > textChars || len([]rune(o.Error)) > textChars {
			t.Errorf("%.200s\ngave %+v", event, o)
		}
	}
}

func FuzzAnyEventGivesARequestThatIsTaken(f *testing.F) {
	cwd := repository(f)
	for _, seed := range []string{typed("a.go \x00"), command("x") + failing("Exit code 99999999999999999999"), `"tool_name":"shell","tool_input":{"command":[1,"-c",{}]}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, fields string) {
		input := Input{SessionID: "s"}
		_ = json.Unmarshal([]byte("{"+fields+"}"), &input)
		input.Cwd, input.TranscriptPath = cwd, ""
		Queries(input)
		if request, kept := Observe(input, Conversation{}); kept {
			if err := api.Observe.Validate(&request); err != nil {
				t.Error(err)
			}
		}
	})
}

func TestOnlyAPromptWithATopicIsLookedUp(t *testing.T) {
	pasted := strings.Repeat("at frame 12 of the stack\n", 40_000)
	for text, want := range map[string]string{
		"yes": "[]", "Go on.": "[]", "OK, let's do it, thanks!": "[]", "/compact keep the plan": "[]", "2": "[]", "": "[]", "<private>billing</private>": "[]",
		"/etc/hosts is wrong": "[/etc/hosts is wrong]", "go vet fails": "[go vet fails]", "部署": "[部署]",
		"Billing broke:\n" + pasted + "why now?\n```": "[Billing broke:]", "See:\n" + pasted + "Is it the proxy?": "[Is it the proxy? See:]",
	} {
		if got := fmt.Sprint(Queries(Input{Prompt: text})); got != want {
			t.Errorf("%.40q gave %s", text, got)
		}
	}
}

func TestAPanicOrAHangIsAnErrorWithNoOutput(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var stdout strings.Builder
		panics := func(context.Context, Input) (any, error) { panic("broken") }
		silent, feed := io.Pipe()
		defer feed.Close()
		for want, stdin := range map[string]io.Reader{"panic: broken": strings.NewReader("{}"), "gave up": silent} {
			if err := Run(t.Context(), Timeout, stdin, &stdout, panics); err == nil || !strings.Contains(err.Error(), want) || stdout.Len() > 0 {
				t.Errorf("got %v and %q", err, &stdout)
			}
		}
	})
}
