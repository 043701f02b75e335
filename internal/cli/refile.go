package cli

type refileCmd struct{}
