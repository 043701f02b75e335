package main

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// pointerComparisons finds where memories are told apart by their pointers: with == or !=, as a map's key, or
// by a generic function such as slices.Contains. A snapshot gives a new pointer each time it reads one from its file.
func (c checker) pointerComparisons(info *types.Info) (problems []error) {
	var places []token.Pos
	for expression, value := range info.Types {
		switch e := expression.(type) {
		case *ast.BinaryExpr:
			if x, y := info.Types[e.X], info.Types[e.Y]; !x.IsNil() && !y.IsNil() && holdsMemory(x.Type) {
				places = append(places, e.Pos())
			}
		case *ast.MapType:
			if holdsMemory(value.Type.(*types.Map).Key()) {
				places = append(places, e.Pos())
			}
		}
	}
	for name, instance := range info.Instances {
		if generic, ok := info.Uses[name].(*types.Func); ok && generic.FullName() != "cmp.Or" { // which compares only with nil
			for i := range instance.TypeArgs.Len() {
				if generic.Signature().TypeParams().At(i).Constraint().String() == "comparable" && holdsMemory(instance.TypeArgs.At(i)) {
					places = append(places, name.Pos())
				}
			}
		}
	}
	slices.Sort(places)
	for _, place := range places {
		problems = append(problems, fmt.Errorf("%s: compare memories by id, as Memory.Same does", c.positions.Position(place)))
	}
	return problems
}

// holdsMemory reports whether comparing values of a type compares a *memory.Memory.
func holdsMemory(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Pointer:
		return strings.HasSuffix(t.Elem().String(), "/internal/memory.Memory")
	case *types.Array:
		return holdsMemory(t.Elem())
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(field *types.Var) bool { return holdsMemory(field.Type()) })
	}
	return false
}
