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
	return s.over(access)
}

const openToAll = "a memory without an owner is open to all; write it with a token that is bound to an agent"

// limits reports whether a list was given that leaves somebody out.
func limits(names []string) bool { return names != nil && !slices.Contains(names, memory.Everyone) }

// checkAgreement refuses lists of which one undoes the other.
func (s Sharing) checkAgreement() error {
	if limits(s.Readers) && slices.Contains(s.Writers, memory.Everyone) {
		return memory.Invalid("writers", `writers may read, so "*" would open the memory to all whatever the readers; name the writers, or leave readers out`)
	}
	return nil
}

// inVain reports whether s asks for a limit that a memory with that access cannot have.
func (s Sharing) inVain(access memory.Access) bool {
	return access.Owner == "" && (limits(s.Readers) || limits(s.Writers))
}

// writersWithin returns the writers that stay when the readers become a limited list. Writers may
// read, so "*" always goes, and those who are not in the list go if it is empty or drops a reader.
func writersWithin(access memory.Access, readers []string) []string {
	unlisted := func(name string) bool { return !slices.Contains(readers, name) }
	narrows := len(readers) == 0 || slices.ContainsFunc(access.Readers, unlisted)
	return slices.DeleteFunc(slices.Clone(access.Writers), func(name string) bool {
		return name == memory.Everyone || narrows && unlisted(name)
	})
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
	if limits(s.Readers) {
		access.Writers = writersWithin(access, s.Readers)
	}
	set("readers", s.Readers, &access.Readers)
	set("writers", s.Writers, &access.Writers)
	set("subjects", s.Subjects, &access.Subjects)
	for field, names := range map[string]*[]string{"readers": &access.Readers, "writers": &access.Writers} {
		if access.Owner == "" && len(*names) > 0 && !slices.Contains(*names, memory.Everyone) {
			err = cmp.Or(err, memory.Invalid(field, openToAll))
		} else if access.Owner == "" {
			*names = nil
		}
	}
	return access, err
}
