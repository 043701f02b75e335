package config

import "testing"

func TestCompileCacheDir(t *testing.T) {
	for _, c := range []struct{ goos, home, xdg, want string }{
		{"linux", "/home/jo", "", "/home/jo/.cache/memweir/compiled"},
		{"linux", "/home/jo", "/cache", "/cache/memweir/compiled"},
		{"linux", "relative", "relative", ""},
		{"darwin", "/Users/jo", "/cache", "/Users/jo/Library/Caches/memweir/compiled"},
	} {
		env := map[string]string{"HOME": c.home, "XDG_CACHE_HOME": c.xdg}
		if got := CompileCacheDir(c.goos, func(name string) string { return env[name] }); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
