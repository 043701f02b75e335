package corpus

import (
	"cmp"
	"slices"

	"github.com/memweir/memweir/internal/memory"
)

// Modules returns the modules that run for the hook, or for any if it is "", in name order.
func (s *Snapshot) Modules(hook string) (modules []memory.Module) {
	for _, module := range s.modules {
		if module.Runs(hook) || hook == "" && !module.Removed {
			modules = append(modules, module)
		}
	}
	return modules
}

// Module returns the module of that name, even if it is removed.
func (s *Snapshot) Module(name string) (_ memory.Module, found bool) {
	i, found := s.moduleIndex(name)
	if !found {
		return memory.Module{}, false
	}
	return s.modules[i], true
}

func (s *Snapshot) moduleIndex(name string) (int, bool) {
	return slices.BinarySearchFunc(s.modules, name, func(m memory.Module, name string) int { return cmp.Compare(m.Name, name) })
}

func (s *Snapshot) setModule(module memory.Module) {
	i, found := s.moduleIndex(module.Name)
	if s.modules = slices.Clone(s.modules); found {
		s.modules[i] = module
	} else {
		s.modules = slices.Insert(s.modules, i, module)
	}
}
