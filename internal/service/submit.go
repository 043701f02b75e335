package service

import "github.com/memweir/memweir/store"

// submit is submitAs for the receipt's agent.
func (w *writer) submit(receipt store.Receipt, plan planFunc) (store.Receipt, error) {
	return w.submitAs(receipt.Caller, receipt, plan)
}
