package cli

type boostCmd struct{}
