package service

// QueuedWrites returns how many writes wait for the store's next round.
func (s *Service) QueuedWrites(storeName string) int {
	w := s.stores[storeName].writer
	w.mu.Lock()
	defer w.mu.Unlock()
	return len(w.queue)
}
