package contract

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
)

// checkVectors compiles the schemas of a contract of hooks, and reports the test vectors
// that break them and the hooks that have none.
func checkVectors(files fs.FS) []string {
	s, err := compileSchemas(files)
	if err != nil {
		return []string{err.Error()}
	}
	var problems []string
	for _, schema := range slices.Sorted(maps.Keys(s)) {
		hook, isHook := strings.CutSuffix(path.Base(schema), "-input.json")
		if !isHook {
			continue
		}
		vectors, _ := fs.Glob(files, "vectors/"+hook+"/*.json") // a malformed pattern finds none
		if len(vectors) == 0 {
			problems = append(problems, "no vector for the hook "+hook)
		}
		for _, file := range vectors {
			if err := s.checkVector(files, file, hook); err != nil {
				problems = append(problems, file+": "+err.Error())
			}
		}
	}
	return problems
}

func (s schemas) checkVector(files fs.FS, file, hook string) error {
	data, err := fs.ReadFile(files, file)
	if err != nil {
		return err
	}
	if err := s.check("schemas/vector.json", data); err != nil {
		return err
	}
	var vector struct {
		Hook          string
		Input, Output json.RawMessage
	}
	if err := json.Unmarshal(data, &vector); err != nil {
		return err
	}
	if vector.Hook != hook {
		return fmt.Errorf("is for the hook %s, but filed under %s", vector.Hook, hook)
	}
	if err := s.check("schemas/"+hook+"-input.json", vector.Input); err != nil {
		return err
	}
	return s.check("schemas/"+hook+"-output.json", vector.Output)
}
