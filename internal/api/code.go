package api

import (
	"context"
	"reflect"
	"slices"

	"github.com/memweir/memweir/internal/memory"
)

// CodeState is the state of the files that a write's texts name. Each memory
// gets metadata.code_stamp with those that it names. A repeat of the key may differ in it.
type CodeState struct {
	Commit     string      `json:"code_commit,omitempty" hash:"-" chars:"..64" doc:"The commit that is checked out."`
	Repository string      `json:"code_repository,omitempty" hash:"-" chars:"..200" doc:"What tells the repository from others."`
	Files      []NamedFile `json:"code_files,omitempty" hash:"-" form:"objects" count:"..500" doc:"The repository's files that the texts name."`
}

// A NamedFile is a file of the repository that a text names.
type NamedFile struct {
	Path   string `json:"path" required:"true" chars:"1..1000" doc:"From the repository's root."`
	Named  string `json:"named,omitempty" chars:"..4096" doc:"How the text spells it, if not as path."`
	Digest string `json:"digest" required:"true" chars:"1..100" doc:"Of its content."`
}

// A CodeWarning tells a pack that the files which a memory names have changed.
type CodeWarning struct {
	ID      int64  `json:"id" required:"true"`
	Warning string `json:"warning" required:"true" chars:"1..1000"`
}

// A StampedMemory is a memory of a pack that is tied to code.
type StampedMemory struct {
	ID    int64            `json:"id"`
	Stamp memory.CodeStamp `json:"stamp"`
}

// A CodeCheck returns those of a stamp's files that have changed or gone.
type CodeCheck func(memory.CodeStamp) []memory.FileChange

// DoCheckingCode is client.Do for a caller that sees the repository. Each memory in the reply whose files have changed says so
// in its stale_warning. A pack with such a memory is asked for again with the warnings, which count against its budget.
func DoCheckingCode(ctx context.Context, client Client, op *Operation, request, reply any, check CodeCheck) error {
	if op == GetContext.Operation {
		return packCheckingCode(ctx, client, *request.(*ContextRequest), reply.(*Pack), check)
	}
	if err := client.Do(ctx, op, request, reply); err != nil {
		return err
	}
	eachMemory(reflect.ValueOf(reply), func(metadata memory.Metadata, state memory.State, warning *string) {
		if stamp, found := metadata.CodeStamp(); found && state == memory.Active {
			*warning = memory.JoinWarnings(*warning, stamp.Warning(check(stamp)))
		}
	})
	return nil
}

// packCheckingCode needs a third round only if the warnings make room for other memories.
func packCheckingCode(ctx context.Context, client Client, request ContextRequest, pack *Pack, check CodeCheck) (err error) {
	const mostRounds, mostWarnings = 3, 1000
	request.CodeWarnings = slices.Clip(request.CodeWarnings)
	for range mostRounds {
		if *pack, err = GetContext.Call(ctx, client, request); err != nil {
			return err
		}
		known := len(request.CodeWarnings)
		for _, m := range pack.Stamped {
			if len(request.CodeWarnings) == mostWarnings || slices.ContainsFunc(request.CodeWarnings, func(w CodeWarning) bool { return w.ID == m.ID }) {
				continue
			}
			if warning := m.Stamp.Warning(check(m.Stamp)); warning != "" {
				request.CodeWarnings = append(request.CodeWarnings, CodeWarning{m.ID, warning})
			}
		}
		if len(request.CodeWarnings) == known {
			break
		}
	}
	pack.Stamped = nil
	return nil
}

// eachMemory visits each Memory and DigestItem in a reply.
func eachMemory(value reflect.Value, visit func(metadata memory.Metadata, state memory.State, warning *string)) {
	switch value.Kind() {
	case reflect.Pointer:
		eachMemory(value.Elem(), visit)
	case reflect.Slice:
		if kind := value.Type().Elem().Kind(); kind == reflect.Struct || kind == reflect.Pointer {
			for i := range value.Len() {
				eachMemory(value.Index(i), visit)
			}
		}
	case reflect.Struct:
		if !value.CanSet() {
			return
		}
		switch m := value.Addr().Interface().(type) {
		case *Memory:
			visit(m.Metadata, m.State, &m.StaleWarning)
		case *DigestItem:
			visit(m.Metadata, m.State, &m.StaleWarning)
		default:
			for i := range value.NumField() {
				eachMemory(value.Field(i), visit)
			}
		}
	}
}
