package cli

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/memweir/memweir/server"
)

const livenessWait = 3 * time.Second

// checkAlive asks the server at that URL. It is the health check of an image without a shell or curl.
func checkAlive(ctx context.Context, in *invocation, url string) error {
	if err := askLiveness(ctx, url); err != nil {
		return fmt.Errorf("no server is alive at %s: %w", url, err)
	}
	return in.print(map[string]string{"url": url, "status": "alive"}, func(w io.Writer) {
		fmt.Fprintf(w, "The server at %s is alive\n", url)
	})
}

func askLiveness(ctx context.Context, url string) error {
	ctx, cancel := context.WithTimeout(ctx, livenessWait)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url+server.LivenessPath, nil)
	if err != nil {
		return err
	}
	// No proxy and no redirect may answer for the server. Its certificate is for another name, and nothing secret is sent.
	direct := &http.Transport{DisableKeepAlives: true, TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}
	response, err := direct.RoundTrip(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answered %d", server.LivenessPath, response.StatusCode)
	}
	return nil
}
