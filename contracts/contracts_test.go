package contracts

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"testing"
)

// frozen pins the hash of each manifest. Clients depend on these files as they are:
// a change belongs in a new version beside the old one, with a new line here.
var frozen = map[string]string{
	"memora-api/v1": "95f5a3b7237e834e51fd0d70159c87f328822343e527aa0764570f673fd9756f",
	"wasm-abi/v1":   "2d2e21c09af4c299c896556f11c24f87aa5324f5fcc7ac44aca07d9075e03d09",
}

func TestEveryManifestIsPinned(t *testing.T) {
	dirs, err := fs.Glob(Files, "*/v*")
	if err != nil || len(dirs) != len(frozen) {
		t.Fatalf("the embedded contracts are %v (error: %v), but %d are pinned", dirs, err, len(frozen))
	}
	for _, dir := range dirs {
		manifest, err := Files.ReadFile(dir + "/manifest.sha256")
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprintf("%x", sha256.Sum256(manifest)); got != frozen[dir] {
			t.Errorf("%s is frozen, but its manifest hashes to %s, not %q", dir, got, frozen[dir])
		}
	}
}
