package cli

type documentCmd struct{}
