//go:build !unix

package tempfile

// lock takes none: on Windows it would keep the owner from writing, and an open file cannot be removed anyway.
func lock(string) (unlock func(), err error) { return func() {}, nil }
