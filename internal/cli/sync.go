package cli

type syncCmd struct{}
