package doctor

import (
	"context"
	"strings"

	"github.com/memweir/memweir/internal/api"
)

// CheckServer stands in for CheckInstallation where commands work through a server.
func (r *Report) CheckServer(ctx context.Context, url string, client api.Client) {
	c := r.check("server", url)
	switch health, err := api.GetHealth.Call(ctx, client, api.None{}); {
	case err != nil:
		c.fail("check MEMWEIR_SERVER, the token and --store; SSL_CERT_FILE names a private CA", "%v", err)
	case health.Status != api.StatusOK:
		c.fail("run `memweir doctor` on the server", "the store %s is %s: %s", health.Store, health.Status, strings.TrimSpace(health.Reason+" "+health.Detail))
	default:
		c.ok("memweir %s serves the store %s to this token", health.Version, health.Store)
	}
}
