package cli

type hierarchyCmd struct{}
