package cli

type closeCmd struct{}
