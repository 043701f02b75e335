package store

// WithMigrations returns the store as a later binary would open it.
func (s *Store) WithMigrations(steps ...[]string) *Store {
	later := *s
	for _, statements := range steps {
		later.migrations = append(later.migrations[:len(later.migrations):len(later.migrations)], statements)
	}
	return &later
}
