package secrets

import (
	"path"
	"strings"
	"testing"
)

func TestFilesOfSecretsAreKnownByName(t *testing.T) {
	for _, pattern := range secretFiles {
		if _, err := path.Match(pattern, ""); err != nil {
			t.Errorf("%s: %v", pattern, err)
		}
	}
	for files, want := range map[string]bool{
		`.env a/.ENV.local prod.env C:\a\.env-ci ~/.ssh/config /proc/1/environ tls.key service-account-1.json config/secrets.yml`: true,
		`env.go process.env internal/secrets/secrets.go .environment keys.txt docs/credentials.md`:                                false,
	} {
		for file := range strings.FieldsSeq(files) {
			if IsSecretFile(file) != want {
				t.Errorf("%s: want %v", file, want)
			}
		}
	}
}
