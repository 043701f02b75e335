package memory

// KeywordText is what the keyword index holds of a memory.
func (m *Memory) KeywordText() string { return m.Passage() }
