package service

import (
	"fmt"
	"slices"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
)

const openToAll = "a memory without an owner is open to all; write it with a token that is bound to an agent"

// newAccess returns the access of a new memory.
func newAccess(writer memory.Caller, s api.Sharing) (memory.Access, error) {
	access := writer.DefaultAccess()
	if s.Owner != "" && s.Owner != writer.Agent {
		if writer.Role != memory.RoleAdmin {
			return access, fmt.Errorf("%w: owner: a token cannot write as another agent", api.ErrNotWriter)
		}
		access.Owner = s.Owner
	}
	if len(s.Subjects) == 0 {
		s.Subjects = nil
	}
	return withLists(writer, access, s)
}

// patchedAccess returns m's access with the lists that s gives, which only the owner or an admin may change.
func patchedAccess(writer memory.Caller, m *memory.Memory, s api.Sharing) (memory.Access, error) {
	access, err := withLists(writer, m.Access, s)
	switch {
	case s.Owner != "" && s.Owner != m.Owner:
		return access, memory.Invalid("owner", "cannot be changed")
	case err != nil:
		return access, err
	case limitsInVain(s, access) && s.Readers != nil:
		return access, memory.Invalid("readers", openToAll)
	case limitsInVain(s, access):
		return access, memory.Invalid("writers", openToAll)
	case !m.SameAccess(access) && m.Owner != "" && m.Owner != writer.Agent && writer.Role != memory.RoleAdmin:
		return access, fmt.Errorf("%w: only %s or an admin can change who memory %d is shared with", api.ErrNotWriter, m.Owner, m.ID)
	}
	return access, checkAgreement(s)
}

// notWriter is the refusal to change m, which the caller may read, and which the message calls what.
func notWriter(writer memory.Caller, m *memory.Memory, what string) error {
	if !writer.MayWriteAbout(m.Subjects) {
		return fmt.Errorf("%w: %s is about nobody, and this token changes only what is about %q", api.ErrNotWriter, what, writer.Subject)
	}
	return fmt.Errorf("%w: %s belongs to %s, and this agent is not among its writers", api.ErrNotWriter, what, m.Owner)
}

// withLists returns the access with the lists that s gives.
func withLists(writer memory.Caller, access memory.Access, s api.Sharing) (memory.Access, error) {
	given := func(names, otherwise []string) []string {
		if names == nil {
			return otherwise
		}
		return slices.Compact(slices.Sorted(slices.Values(names)))
	}
	if limits(s.Readers) {
		access.Writers = writersWithin(access, s.Readers)
	}
	access.Readers, access.Writers, access.Subjects = given(s.Readers, access.Readers), given(s.Writers, access.Writers), given(s.Subjects, access.Subjects)
	switch {
	case !writer.MayWriteAbout(access.Subjects):
		return access, fmt.Errorf("%w: subjects: all that this token writes is about %q alone; leave them out", api.ErrNotWriter, writer.Subject)
	case access.Owner != "":
		return access, nil
	case len(access.Readers) > 0 && limits(access.Readers):
		return access, memory.Invalid("readers", openToAll)
	case len(access.Writers) > 0 && limits(access.Writers):
		return access, memory.Invalid("writers", openToAll)
	}
	return memory.Access{Subjects: access.Subjects}, nil
}

// limits reports whether a list was given that leaves somebody out.
func limits(names []string) bool { return names != nil && !slices.Contains(names, memory.Everyone) }

// checkAgreement refuses lists of which one undoes the other.
func checkAgreement(s api.Sharing) error {
	if limits(s.Readers) && slices.Contains(s.Writers, memory.Everyone) {
		return memory.Invalid("writers", `writers may read, so "*" would open the memory to all whatever the readers; name the writers, or leave readers out`)
	}
	return nil
}

// limitsInVain reports whether s asks for a limit that a memory with that access cannot have.
func limitsInVain(s api.Sharing, access memory.Access) bool {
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

// reshared gives m's other versions its new readers, writers and subjects, or those who lose access could still read and restore them.
func reshared(c host.Call, snapshot *corpus.Snapshot, m *memory.Memory, access memory.Access, now time.Time) (records memory.Records) {
	for _, id := range lineage(c, snapshot, m.ID)[1:] {
		version := snapshot.Get(id)
		shared := version.Access
		if version.Owner == m.Owner {
			shared.Readers, shared.Writers = access.Readers, access.Writers
		}
		if version.SameSubjects(m.Access) && c.Caller.MayWrite(version) {
			shared.Subjects = access.Subjects
		}
		if !m.SameAccess(access) && version.Document == "" && version.State() != memory.Purged && !version.SameAccess(shared) {
			records.Add(version.Relabel(version.Labels, shared, now, c.Caller.Name()))
		}
	}
	return records
}
