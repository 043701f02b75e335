package memory

import (
	"cmp"
	"fmt"
	"slices"
)

// Role is how much a caller may do in the stores it is granted.
type Role string

// Each role includes those before it.
const (
	RoleRead  Role = "read"
	RoleWrite Role = "write"
	RoleAdmin Role = "admin"
)

var roles = []Role{RoleRead, RoleWrite, RoleAdmin}

// ParseRole returns the role of that name.
func ParseRole(name string) (Role, error) {
	if !slices.Contains(roles, Role(name)) {
		return "", fmt.Errorf("role must be read, write or admin, not %q", name)
	}
	return Role(name), nil
}

// Includes reports whether r may do all that other may.
func (r Role) Includes(other Role) bool {
	return slices.Index(roles, r) >= slices.Index(roles, other)
}

// Everyone stands for all agents in a list of readers or writers.
const Everyone = "*"

// A Caller is who an operation runs as: a token's grant, or the local operator.
type Caller struct {
	Agent     string // "" if not bound to an agent
	Subject   string // "" if not bound to a subject
	Role      Role
	Stores    []string
	AllStores bool
	Shared    bool // its memories are open to everyone unless it says otherwise
	Label     string
}

// Admin is the caller of commands that open a store directly.
func Admin() Caller { return Caller{Role: RoleAdmin, AllStores: true, Label: "cli"} }

// Name identifies the caller in history. It may be empty.
func (c Caller) Name() string { return cmp.Or(c.Agent, c.Label) }

// Granted reports whether the caller may use the store at all.
func (c Caller) Granted(store string) bool { return c.AllStores || slices.Contains(c.Stores, store) }

// MayRead reports whether the caller may see a memory. Its writers may. A caller bound to a subject sees only what is about
// that subject alone or about nobody, and no purged stub, which has forgotten whom it was about.
func (c Caller) MayRead(m *Memory) bool {
	if c.Subject != "" && (len(m.Subjects) > 0 && !c.MayWriteAbout(m.Subjects) || m.State() == Purged) {
		return false
	}
	return c.isWriter(m) || c.among(m.Readers)
}

// MayWrite reports whether the memory's access lets the caller change or retire it.
func (c Caller) MayWrite(m *Memory) bool { return c.MayWriteAbout(m.Subjects) && c.isWriter(m) }

// MayWriteAbout reports whether what the caller writes may have these subjects: any, or only the one that it is bound to.
func (c Caller) MayWriteAbout(subjects []string) bool {
	return c.Subject == "" || len(subjects) == 1 && subjects[0] == c.Subject
}

func (c Caller) isWriter(m *Memory) bool {
	return m.Owner == "" || m.Owner == c.Agent || c.Role == RoleAdmin || c.among(m.Writers)
}

func (c Caller) among(agents []string) bool {
	return slices.Contains(agents, Everyone) || c.Agent != "" && slices.Contains(agents, c.Agent)
}

// DefaultAccess is the access of what the caller writes without naming any.
func (c Caller) DefaultAccess() Access {
	access := Access{Owner: c.Agent}
	if c.Agent != "" && c.Shared {
		access.Readers, access.Writers = []string{Everyone}, []string{Everyone}
	}
	if c.Subject != "" {
		access.Subjects = []string{c.Subject}
	}
	return access
}

// Access says whose a memory is and whom it is about. A memory without an owner
// is open to all. The lists are sorted and hold no repeats.
type Access struct {
	Owner    string   `json:"owner,omitempty"`
	Readers  []string `json:"readers,omitempty"`
	Writers  []string `json:"writers,omitempty"`
	Subjects []string `json:"subjects,omitempty"`
}

// SameAccess reports whether both are equal.
func (a Access) SameAccess(b Access) bool {
	return a.Owner == b.Owner && slices.Equal(a.Readers, b.Readers) && slices.Equal(a.Writers, b.Writers) && slices.Equal(a.Subjects, b.Subjects)
}

// SameSubjects reports whether both are about the same people, or both about nobody.
func (a Access) SameSubjects(b Access) bool { return slices.Equal(a.Subjects, b.Subjects) }

// OtherSubjects reports whether each is about somebody, and nobody is a subject of both.
func (a Access) OtherSubjects(b Access) bool {
	return len(a.Subjects) > 0 && len(b.Subjects) > 0 && !slices.ContainsFunc(a.Subjects, func(name string) bool { return slices.Contains(b.Subjects, name) })
}

// SameAudience reports whether the same agents can read both, so that one can
// stand in for the other without hiding a fact from anybody.
func (a Access) SameAudience(b Access) bool { return slices.Equal(a.audience(), b.audience()) }

func (a Access) audience() []string {
	agents := slices.Concat([]string{a.Owner}, a.Readers, a.Writers)
	if a.Owner == "" || slices.Contains(agents, Everyone) {
		return []string{Everyone}
	}
	slices.Sort(agents)
	return slices.Compact(agents)
}

// AccessWarnings says where the lists look like a limit, and are none.
func (a Access) AccessWarnings() []string {
	switch limited := len(a.Readers) > 0 && !slices.Contains(a.Readers, Everyone); {
	case a.Owner == "" && (limited || len(a.Writers) > 0 && !slices.Contains(a.Writers, Everyone)):
		return []string{"readers and writers have no effect without an owner, so it is open to all"}
	case a.Owner != "" && slices.Contains(a.Writers, Everyone) && !slices.Contains(a.Readers, Everyone):
		return []string{`writers has "*" and writers may read, so it is open to all`}
	}
	return nil
}
