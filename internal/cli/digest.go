package cli

type digestCmd struct{}
