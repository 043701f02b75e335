package service

import (
	"cmp"

	"github.com/memweir/memweir/internal/absorb"
	"github.com/memweir/memweir/internal/memory"
)

// holdToTypedTags fits the tags of a call, whose facts have their projects, to its type.
// A todo or an issue that is stored as it is gets its typed tag.
func holdToTypedTags(call *absorb.Call) (warnings []string, err error) {
	project, typ := cmp.Or(call.Project, call.Facts[0].Project), call.Labels.Metadata.Type()
	call.Labels = call.Labels.WithSectionFiled(project)
	for _, fact := range call.Facts {
		var moved bool
		if call.Labels, moved, err = call.Labels.WithoutForgedTags(cmp.Or(call.Project, fact.Project), nil); err != nil {
			return nil, err
		} else if moved {
			warnings = []string{memory.ForgedTagWarning}
		}
	}
	if !call.Explicit {
		return warnings, nil
	}
	if err = memory.CheckTypedTags(call.Labels.Tags, typ, project); err == nil && memory.IsTaskType(typ) {
		call.Labels.Tags, err = memory.WithTypedTag(call.Labels.Tags, typ, project)
	}
	return warnings, err
}

// patchedTypedTags fits the labels that an update gives old to their type. The tags that old carries are taken as they are.
func patchedTypedTags(old *memory.Memory, labels memory.Labels) (_ memory.Labels, warnings []string, err error) {
	if labels.Tags, err = old.Retagged(labels.Tags, labels.Metadata.Type()); err != nil {
		return labels, nil, err
	}
	labels, moved, err := labels.WithoutForgedTags(old.Project, old.Tags)
	if moved {
		warnings = []string{memory.ForgedTagWarning}
	}
	return labels, warnings, err
}
