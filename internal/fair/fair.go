// Package fair shares what is scarce in a process between its callers, so that
// how long one waits does not depend on how much another has asked for.
package fair

import "context"

type callerKey struct{}

// WithCaller returns a context whose work is charged to the named caller.
func WithCaller(ctx context.Context, name string) context.Context {
	return context.WithValue(ctx, callerKey{}, name)
}

// Caller returns who the context's work is charged to. All unnamed work is the caller "".
func Caller(ctx context.Context) string {
	name, _ := ctx.Value(callerKey{}).(string)
	return name
}
