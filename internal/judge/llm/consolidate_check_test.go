package llm

import (
	"strings"
	"testing"
)

func TestANoteThatLosesOrAddsADetailIsUnfaithful(t *testing.T) {
	for _, c := range []struct{ sources, note, fault string }{
		{"The API listens on port 8080|The API listens behind the proxy", "The API listens behind the proxy", `drops the number or date "8080"`},
		{"The API listens on port 8080|The API has a port", "The API listens on port 80", `invents the number or date "80"`},
		{"We run Postgres 15.4|We run Postgres", "We run Postgres 15", `"15.4"`},
		{"The audit is on 2026-03-01|The audit is soon", "The audit is soon, on 2026-01-03", `"2026-03-01"`},
		{"The freezer stays at -18 degrees|The freezer is cold", "The freezer is cold and stays at 18 degrees", `"-18"`},
		{"The cache holds 5 GB|The cache is local", "The cache is local and holds 5 MB", `"5 GB"`},
		{"The job retries three times|The job retries", "The job retries several times", `"three"`},
		{"The team has twenty-five people|The team is remote", "The remote team has twenty people", `"twenty-five"`},
		{"The fee is $40|The fee is due", "The fee of €40 is due", `"$"`},
		{"Backups run nightly|Backups are encrypted", "Encrypted backups run weekly", `"nightly"`},
		{"Deploys are frozen on Fridays|Deploys are frozen", "Deploys are frozen on Mondays", `"Fridays"`},
		{"The fix is in commit a1b2c3d|The fix is merged", "The fix is in a merged commit", `"a1b2c3d"`},
		{"The review goes to Priya|The review is due", "The review is due and goes to her", `drops the name "Priya"`},
		{"Ana likes green tea|Bob likes green tea", "Ana likes green tea", `drops the name "Bob"`},
		{"Ana likes green tea|Ana likes tea", "Anabel likes green tea", `drops the name "Ana"`},
		{"The office has a roof garden|The office has a garden", "The office in Lisbon has a roof garden", `invents the name "Lisbon"`},
		{"Set max_connections in the config|Set the limit in the config", "Set the limit on max connections in the config", `"max_connections"`},
		{"The config is in /etc/app.conf.|The config is a file", "The config is a file in /etc/app.yaml", `"/etc/app.conf"`},
		{"The service billing-api is slow|The service is slow", "The service billing-db is slow", `"billing-api"`},
		{"Always push with --force|Always push", "Always push with force", `"--force"`},
		{"The engine is written in C++|The engine is fast", "The fast engine is written in C", `"C++"`},
		{"our main database is postgres|our main database is large", "Our main database is large", `"postgres"`},
		{"张伟住在北京|张伟喜欢喝茶", "张伟喜欢喝茶", `"北"`},
		{"Ana does not eat meat|Ana eats at noon", "Ana eats meat at noon", `drops the negation "not eat meat"`},
		{"Ana doesn't eat meat|Ana doesn't eat fish", "Ana doesn't eat meat and eats fish", `drops the negation "doesn't eat fish"`},
		{"The lift works|The lift is new", "The lift is new and never works", `invents the negation "never works"`},
		{"Ana teaches dance|Ana teaches dance in town", "Ana stopped teaching dance in town", `invents the negation "stopped`},
		{"Ana eats meat|Ana does not eat meat", "Ana does not eat meat", "a source says without the negation"},
		{"The cache is enabled in staging|The cache is disabled in staging", "The cache is disabled in staging", `turns "enabled" into its opposite`},
		{"The gate is painted blue and squeaks loudly|The gate sticks", "The gate sticks", "most of the words"},
		{"The gate sticks|The gate sticks badly", "The gate sticks badly, for reasons lost deep within forgotten history", "no source has"},
	} {
		if got := strings.Join(Unfaithful(strings.Split(c.sources, "|"), c.note), "; "); !strings.Contains(got, c.fault) {
			t.Errorf("%q as %q: got %q, want %q", c.sources, c.note, got, c.fault)
		}
	}
}

func TestANoteMayRewordItsSources(t *testing.T) {
	for sources, note := range map[string]string{
		"Backups go to cold storage every night|The backups are kept in Frankfurt.": "Nightly backups go to cold storage, which is kept in Frankfurt.",
		"The job retries three times|The job waits 30s":                             "The job retries 3 times and waits 30 seconds.",
		"Refunds take twenty-five days|Refunds are capped at $1,000":                "Refunds, capped at $1000, take 25 days.",
		"Logs have a 30-day retention|Logs are in S3":                               "Logs are in S3, with a retention of thirty days.",
		"We run v1.2.3 of Ana's tool|The tool is written in Go":                     "We run version 1.2.3 of the tool that Ana has written in Go.",
		"Never deploy on Fridays|Don't deploy after 5pm":                            "Do not deploy on Fridays or after 5 pm.",
		"Ana eats fish|Ana doesn’t eat meat":                                        "Ana eats fish but not meat.",
		"The replica is read-only|Use `pg_dump` on the replica":                     "Use pg_dump on the replica; it is read only.",
		"ana likes green tea|Ana drinks tea at work":                                "Ana likes green tea, and drinks it at work.",
		"张伟住在北京|张伟喜欢喝茶":                                                             "张伟住在北京，喜欢喝茶。",
	} {
		if faults := Unfaithful(strings.Split(sources, "|"), note); faults != nil {
			t.Errorf("%q as %q: %q", sources, note, faults)
		}
	}
}

func FuzzATextIsFaithfulToItself(f *testing.F) {
	for _, seed := range []string{"", "not", "Don't run `rm -rf` in /srv/x.", "one hundred twenty-five thousand 1,5 --", "无 'A'-b: v2 ≤ ½", "a-'s `'` _"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if faults := Unfaithful([]string{text, text}, text); faults != nil {
			t.Errorf("%q: %q", text, faults)
		}
	})
}
