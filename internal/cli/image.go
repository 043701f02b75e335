package cli

type imageCmd struct{}
