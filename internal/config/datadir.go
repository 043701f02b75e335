package config

import "path/filepath"

// defaultDataDir returns memweir's folder in the user's data directory, or "" if there is none.
// XDG_DATA_HOME counts on every system, and only when absolute, as its specification says.
func defaultDataDir(goos string, getenv func(string) string) string {
	if xdg := getenv("XDG_DATA_HOME"); filepath.IsAbs(xdg) {
		return within(xdg, "memweir")
	}
	switch goos {
	case "windows":
		return within(getenv("LOCALAPPDATA"), "memweir")
	case "darwin":
		return within(getenv("HOME"), "Library/Application Support/memweir")
	default:
		return within(getenv("HOME"), ".local/share/memweir")
	}
}

// CompileCacheDir returns the folder for compiled modules in the user's cache directory, or "" if there is none.
func CompileCacheDir(goos string, getenv func(string) string) string {
	return cacheDir(goos, getenv, "compiled")
}

// cacheDir is never relative, since native code and snapshots must not come from wherever a command is run.
func cacheDir(goos string, getenv func(string) string, name string) string {
	cache := within(getenv("HOME"), ".cache")
	switch xdg := getenv("XDG_CACHE_HOME"); {
	case goos == "windows":
		cache = getenv("LOCALAPPDATA")
	case goos == "darwin":
		cache = within(getenv("HOME"), "Library/Caches")
	case filepath.IsAbs(xdg):
		cache = xdg
	}
	if !filepath.IsAbs(cache) {
		return ""
	}
	return within(cache, "memweir/"+name)
}

// within returns a path under dir, or "" if there is no dir.
func within(dir, name string) string {
	if dir == "" {
		return ""
	}
	return filepath.Join(dir, filepath.FromSlash(name))
}
