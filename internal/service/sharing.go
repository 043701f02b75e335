package service

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/memweir/memweir/internal/memory"
)

// Sharing says whose a memory is to be, and whom it is about. A nil list takes the caller's default.
type Sharing struct {
	// Owner must be the caller's own agent, unless the caller is an admin.
	Owner    string   `json:"owner,omitempty"`
	Readers  []string `json:"readers,omitzero"`
	Writers  []string `json:"writers,omitzero"`
	Subjects []string `json:"subjects,omitzero"`
}

// access returns the access of a new memory.
func (s Sharing) access(caller memory.Caller) (memory.Access, error) {
	access := caller.DefaultAccess()
	if s.Owner != "" && s.Owner != caller.Agent {
		if caller.Role != memory.RoleAdmin {
			return access, fmt.Errorf("%w: owner: a token cannot write as another agent", ErrNotWriter)
		}
		access.Owner = s.Owner
	}
	if s.Readers != nil && !slices.Contains(s.Readers, memory.Everyone) {
		access.Writers = nil // writers may read, so a shared token's default would undo the list
	}
	return s.over(access)
}

// over returns the access with the lists that s gives.
func (s Sharing) over(access memory.Access) (memory.Access, error) {
	const maxNames, maxNameChars = 100, 128
	err := memory.CheckText("owner", s.Owner, 0, maxNameChars)
	set := func(field string, names []string, into *[]string) {
		for _, name := range names {
			err = cmp.Or(err, memory.CheckText(field, name, 1, maxNameChars))
		}
		if len(names) > maxNames {
			err = memory.Invalid(field, "has %d entries; the limit is %d", len(names), maxNames)
		}
		if names != nil {
			*into = slices.Compact(slices.Sorted(slices.Values(names)))
		}
	}
	set("readers", s.Readers, &access.Readers)
	set("writers", s.Writers, &access.Writers)
	set("subjects", s.Subjects, &access.Subjects)
	for field, names := range map[string]*[]string{"readers": &access.Readers, "writers": &access.Writers} {
		if access.Owner == "" && len(*names) > 0 && !slices.Contains(*names, memory.Everyone) {
			err = cmp.Or(err, memory.Invalid(field, "a memory without an owner is open to all; write it with a token that is bound to an agent"))
		} else if access.Owner == "" {
			*names = nil
		}
	}
	return access, err
}
