package secrets

import (
	"slices"
	"strings"
	"testing"
)

// The samples are put together here, so that no scanner takes this file for a leak.
func filler(n int) string { return strings.Repeat("aB3x", n)[:n] }

func TestEachShapeIsRedacted(t *testing.T) {
	samples := map[string]string{
		"private_key":        "-----BEGIN RSA PRIVATE KEY-----\n" + filler(64) + "\n-----END RSA PRIVATE KEY-----",
		"aws_access_key":     "AKIA" + strings.ToUpper(filler(16)),
		"aws_secret_key":     "aws_secret_access_key = " + filler(40),
		"azure_key":          "AccountKey=" + filler(86) + "==",
		"google_key":         "AIza" + filler(35),
		"github_token":       "ghp_" + filler(36),
		"gitlab_token":       "glpat-" + filler(20),
		"slack_token":        "xoxb-1234-" + filler(24),
		"slack_webhook":      "https://hooks.slack.com/services/T0/B0/" + filler(24),
		"stripe_key":         "sk_live_" + filler(24),
		"api_key":            "sk-ant-api03-" + filler(80),
		"package_token":      "npm_" + filler(36),
		"sendgrid_key":       "SG." + filler(22) + "." + filler(43),
		"digitalocean_token": "dop_v1_" + strings.Repeat("ab3", 22)[:64],
		"jwt":                "eyJ" + filler(20) + ".eyJ" + filler(20) + "." + filler(20),
		"bearer_token":       "Authorization: Bearer " + filler(32),
		"memweir_token":      "mw_" + strings.ToLower(filler(26)),
		"basic_auth":         "Authorization: Basic " + filler(24),
		"url_password":       "postgres://app:" + filler(12) + "@db/orders",
	}
	for _, s := range shapes {
		clean, kinds := Redact("Use " + samples[s.kind] + " for deploys")
		if !slices.Equal(kinds, []string{s.kind}) || strings.Contains(strings.ToLower(clean), "ab3") || !strings.HasSuffix(clean, " for deploys") {
			t.Errorf("%s: got %q, %v", s.kind, clean, kinds)
		}
		if again, kinds := Redact(clean); again != clean || kinds != nil {
			t.Errorf("%s: a second pass gives %q, %v", s.kind, again, kinds)
		}
	}
}

func TestOtherTextIsLeftAlone(t *testing.T) {
	for _, text := range []string{
		"commit " + strings.Repeat("9f3a", 10), "sha256:" + strings.Repeat("c0de", 16), "123e4567-e89b-12d3-a456-426614174000",
		"task-management-and-risk-assessment-for-the-quarter", "sk-learn-is-not-how-scikit-learn-is-spelled", "https://host:8080/a@b",
		"postgres://app:${PASSWORD}@db", "Keys start with -----BEGIN PRIVATE KEY----- and live in the vault",
	} {
		if clean, kinds := Redact(text); clean != text || kinds != nil {
			t.Errorf("%q became %q", text, clean)
		}
	}
}
