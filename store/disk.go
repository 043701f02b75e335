package store

// What can keep a database that is sound, and can perhaps be read, from taking writes.
var (
	ErrDiskFull     = classed(ErrRefused, "the database's disk is full, or a quota or size limit is reached; free some space")
	ErrDiskReadOnly = classed(ErrRefused, "the database's file or folder is read-only; make both writable, or add ?mode=ro to the store's URL")
)

// A DiskChecker is a Conn that can tell without writing that its disk would refuse a write.
type DiskChecker interface {
	// CheckDisk returns ErrDiskFull, ErrDiskReadOnly or nil.
	CheckDisk() error
}

// CheckDisk returns ErrDiskFull or ErrDiskReadOnly if a store that is meant to take writes is known not to.
func (s *Store) CheckDisk() error {
	if disk, ok := s.conn.(DiskChecker); ok && !s.readOnly {
		return disk.CheckDisk()
	}
	return nil
}
