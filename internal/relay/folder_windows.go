package relay

// shortFolder has no other to offer, so such a process goes without a socket.
func shortFolder(dir string) string { return dir }

// isPrivate relies on the access list of the data directory.
func isPrivate(string) bool { return true }
