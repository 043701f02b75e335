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

func TestAValueIsFoundInEachFormOfItsLabel(t *testing.T) {
	for _, c := range [][2]string{
		{"The password for the staging database is ", "."}, {"Password for staging: ", ""}, {"The passphrase of Ana's key is \"", "\""},
		{"The token for the db password: ", ""}, {"DB_PASSWORD_PROD=", ""}, {"APP_SECRET_KEY=", ""},
		{"CREATE USER app WITH PASSWORD '", "';"}, {"alter role app with encrypted password '", "'"}, {`Log in with the password "`, `"`},
		{"CREATE USER 'a'@'%' IDENTIFIED BY '", "';"}, {"alter user a identified with caching_sha2_password by '", "'"}, {"CREATE USER a IDENTIFIED BY ", ";"},
		{"<password>", "</password>"}, {`<db:Password type="plain">`, "</db:Password>"},
		{`{"name":"DB_PASSWORD","value":"`, `"}`}, {"- name: DB_PASSWORD\n  value: ", "\n"}, {`<add key="DbPassword" value="`, `"/>`},
		{"ENV DB_PASSWORD ", ""}, {"curl -u admin:", " https://host"}, {"Run `curl -s https://host \\\n --user 'admin:", "'`"},
		{"mysql -p", ""}, {"mysqldump -u root -p'", "' shop"}, {"sshpass -p ", " ssh host"}, {"secret: ", ""}, {"token=", ""},
		{`He's on "db" with password="`, `"`}, {`user="" password="!`, `"`},
	} {
		for _, password := range []string{horse, "xK9#mP2vL", "Winter2026!", "q7hd82kfz3"} {
			clean, kinds := Redact(c[0] + password + c[1])
			if len(kinds) != 1 || clean != strings.TrimSuffix(c[0], "!")+marker(kinds[0])+c[1] {
				t.Errorf("%q became %q, %v", c[0]+password+c[1], clean, kinds)
			}
			if again, kinds := Redact(clean); kinds != nil {
				t.Errorf("a second pass makes %q of %q", again, clean)
			}
		}
	}
	for _, text := range []string{"SECRET_KEY_BASE=" + strings.Repeat("9f3a", 32), "CREATE USER app WITH PASSWORD 'swordfish'"} {
		if _, kinds := Redact(text); len(kinds) != 1 {
			t.Errorf("%q stays", text)
		}
	}
}

func TestTalkOfLabelsIsLeftAlone(t *testing.T) {
	for _, text := range []string{
		"Search for `api_key=` before you commit `main.go`", `The form has "password:" and "user:" fields`, `Grep for 'DB_PASSWORD=', then 'DB_USER='`,
		`It prints "Enter password: " and waits for "Enter"`, `表单有"password:"和其他的"user:"`, "Search for `api_key=`/`password=`/`other=`",
		"The access token is RS256-signed", "The API key is HMAC-SHA512-derived", "The password is NTLMv2-hashed", "The token is X509-compatible",
		"The password for staging is in the vault", "The password for staging is `DB_PASSWORD`", "The secret to good bread is patience", "token: Int64Value", `token = r'[^\W]+'`,
		"PASSWORD_MIN_LENGTH=12", "API_KEY_ID=" + filler(20), "TOKEN_EXPIRES_AT=2026-03-01T10:00:00Z", "SECRET_KEY_FILE=/run/key1",
		"<password>${env.PASSWORD}</password>", "Pass <password> and then</b>", `{"name":"DB_PASSWORD","valueFrom":"vault1"}`, "Set ENV DB_PASSWORD before the build",
		"curl -u user:password https://host", "curl -u $USER:$TOKEN", "mysql -u root -p shop2026", "docker run mysql -p3306:3306",
		"The song was identified by Shazam2000", `Users are identified by "email"`, `Leave the password "blank"`,
	} {
		if clean, kinds := Redact(text); clean != text || kinds != nil {
			t.Errorf("%q became %q", text, clean)
		}
	}
}

func TestAFieldNamedSecretOrTokenLosesAPassword(t *testing.T) {
	for _, name := range []string{"secret", "token", "secret_key_base"} {
		for _, password := range []string{"xK9#mP2vL", "Winter2026!", "q7hd82kfz3", "open!sesame"} {
			if clean, kinds := RedactField(name, password); len(kinds) != 1 || clean != marker(kinds[0]) {
				t.Errorf("%s: %q became %q", name, password, clean)
			}
		}
	}
}

func TestRedactedIdentitiesStayApart(t *testing.T) {
	for _, name := range []string{"user_id", "claim_key", "thread"} {
		a, kinds := RedactField(name, "ghp_"+filler(36))
		b, _ := RedactField(name, "ghp_"+filler(37))
		same, _ := RedactField(name, "ghp_"+filler(36))
		if again, more := RedactField(name, a); a == b || a != same || again != a || len(kinds) != 1 || more != nil || strings.Contains(a, filler(8)) {
			t.Errorf("%s: got %q, %q and %q, and then %q", name, a, b, same, again)
		}
	}
}
