package secrets

import (
	"strings"
	"testing"
	"unicode/utf8"
)

const horse = "Tr1cky-Horse-42"

func TestTheWholeSecretGoesAndNothingElse(t *testing.T) {
	key, hex := strings.Repeat("a1B2c3D4", 4), strings.Repeat("9f3a", 8)
	for _, c := range [][3]string{
		{"The vendor key is ", "sk-xy-" + key, "."}, {"", "sk-xy-" + key[:8] + "." + key[8:], ". Keep it"}, {"", "sk-proj-" + key + "." + key, ""},
		{"", "sk-" + key + "-" + key[:8], ""}, {"Use ", "gsk_" + key, ""}, {"The CI token is ", "mw_" + strings.Repeat("ab2", 9)[:26], ""},
		{"Send Bearer ", key, "."}, {"DB_PASSWORD=", horse, ""}, {"PGPASSWORD=", "swordfish", " psql"}, {"api_key: ", hex, ""},
		{"The password is ", horse, "."}, {"password: ", "hunter2", ", sadly"}, {`{"password": "`, "correct horse battery", `"}`},
		{"Server=db;Pwd=", horse, ";User=sa"}, {"mysql --password ", horse, " db"}, {"export CLIENT_SECRET='", horse, "'"},
		{"X-Api-Key: ", hex, ""}, {"https://host/?access_token=", hex, "&page=2"}, {"**Password:** ", horse, ""}, {"DB_PASS = ", horse, ""},
		{"accessToken: ", key, ""}, {"password=", "pa$$&w0rd!", ""},
	} {
		clean, kinds := Redact(c[0] + c[1] + c[2])
		if len(kinds) != 1 || clean != c[0]+marker(kinds[0])+c[2] {
			t.Errorf("%q became %q, %v", c, clean, kinds)
		}
	}
}

func TestMentionsAndStandInsAreLeftAlone(t *testing.T) {
	for _, text := range []string{
		"The password is stored in the vault", "Password: required", "DB_PASSWORD=$DB_PASSWORD", "DB_PASSWORD=${DB_PASSWORD:-x1}", "password=<password>",
		"api_key=YOUR_API_KEY", "api_key = os.getenv('KEY2')", "password=settings.db_password", "password: ********", "token: {{ secrets.TOKEN }}",
		"password_hash: " + strings.Repeat("9f3a", 16), "password: $2b$12$" + filler(53), "The password is SHA-256 hashed", "PWD=/home/jo/app2",
		"max_tokens=4096", "next_page_token=" + filler(24), "secret: prod-db-credentials-v2", "The token is valid for 30 days", "idempotency_key=" + filler(24),
		"The API key is rotated monthly", "password=true", "The password is 12-characters long", "Reset the password 2026-03-01", "mw_cache_size_in_megabytes_per_store",
		"sk-learn-1.4.2-py311-release-notes", "if password == other2:", "Use bearer authentication-for-all-the-routes", "The password is in 1Password",
	} {
		if clean, kinds := Redact(text); clean != text || kinds != nil {
			t.Errorf("%q became %q", text, clean)
		}
	}
}

func TestAFieldsNameIsALabel(t *testing.T) {
	for field, secret := range map[[2]string]bool{
		{"password", horse}: true, {"dbPassword", "swordfish"}: true, {"passphrase", "h0rse99 battery staple"}: true, {"api_keys", filler(12)}: true,
		{"password", "see the vault"}: false, {"password", "$DB_PASSWORD"}: false, {"token", "USDC"}: false, {"claim_key", filler(32)}: false,
		{"password_hash", filler(32)}: false, {"tokens", "12345"}: false,
	} {
		clean, kinds := RedactField(field[0], field[1])
		if secret && (len(kinds) != 1 || clean != marker(kinds[0])) || !secret && clean != field[1] {
			t.Errorf("%q became %q", field, clean)
		}
	}
}

func FuzzRedact(f *testing.F) {
	for _, seed := range []string{"DB_PASSWORD=" + horse, `token: "é`, "--password ", "sk-xy-" + filler(32), `password=\"a b c d\"`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		clean, kinds := Redact(text)
		if (len(kinds) == 0) != (clean == text) || utf8.ValidString(text) && !utf8.ValidString(clean) {
			t.Errorf("%q became %q, %v", text, clean, kinds)
		}
	})
}
