package smoke

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// An exchange is one request to an installation, which must succeed with a JSON object.
type exchange struct {
	name string
	send func(*installation) (reply string, err error)
}

func (in *installation) sendAll(exchanges []exchange) (replies []map[string]any) {
	in.t.Helper()
	for _, x := range exchanges {
		reply, err := x.send(in)
		if err != nil {
			in.t.Fatalf("%s, with %s: %v", x.name, in.Binary, err)
		}
		replies = append(replies, exportRecords(in.t, reply)[0])
	}
	return replies
}

// file writes into the home directory, where commands run.
func (in *installation) file(name, text string) string {
	check(in.t, os.WriteFile(filepath.Join(in.Home, name), []byte(text), 0o600))
	return name
}

func viaCLI(args ...string) exchange {
	return exchange{fmt.Sprintf("memweir %q", args), func(in *installation) (string, error) {
		return in.Run(append([]string{"--json"}, args...)...)
	}}
}

// viaMCP calls as the agent herald.
func viaMCP(tool, arguments string) exchange {
	return exchange{tool + " " + arguments, func(in *installation) (string, error) {
		result, err := in.agent.CallTool(in.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
		if err != nil {
			return "", err
		}
		text := result.Content[0].(*sdk.TextContent).Text
		if result.IsError {
			return "", fmt.Errorf("refused: %s", text)
		}
		return text, nil
	}}
}

// viaV1 calls as the agent scout. A route is a method, and a path below the store's.
func viaV1(route, body string) exchange {
	return exchange{"v1 " + route + " " + body, func(in *installation) (string, error) {
		return in.request("v1", in.scout, "", route, body)
	}}
}

// viaV2 calls as the admin. The key may be "".
func viaV2(key, route, body string) exchange {
	return exchange{"v2 " + route + " " + key, func(in *installation) (string, error) {
		return in.request("v2", in.server.Token, key, route, body)
	}}
}

func (in *installation) request(version, token, key, route, body string) (string, error) {
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(in.t.Context(), method, in.server.URL+"/api/"+version+"/"+store+path, strings.NewReader(body))
	if err != nil {
		return "", err
	}
	request.Header.Set("Authorization", "Bearer "+token)
	if key != "" {
		request.Header.Set("Idempotency-Key", key)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if response.StatusCode/100 != 2 {
		return "", fmt.Errorf("HTTP %d: %s", response.StatusCode, reply)
	}
	return fmt.Sprintf(`{"status": %d, "body": %s}`, response.StatusCode, reply), err
}
