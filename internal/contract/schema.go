package contract

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

const schemaBase = "contract:///"

// schemas maps paths such as schemas/error.json to compiled schemas.
type schemas map[string]*jsonschema.Schema

// contractLoader resolves references inside one contract, and nowhere else.
type contractLoader struct{ files fs.FS }

func (l contractLoader) Load(url string) (any, error) {
	path, inside := strings.CutPrefix(url, schemaBase)
	if !inside {
		return nil, errors.New("the reference leaves the contract")
	}
	data, err := fs.ReadFile(l.files, path)
	if err != nil {
		return nil, err
	}
	return jsonschema.UnmarshalJSON(bytes.NewReader(data))
}

func compileSchemas(files fs.FS) (schemas, error) {
	paths, err := fs.Glob(files, "schemas/*.json")
	if err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(contractLoader{files})
	compiled := schemas{}
	for _, path := range paths {
		if compiled[path], err = compiler.Compile(schemaBase + path); err != nil {
			return nil, fmt.Errorf("%s: does not compile: %s", path, oneLine(err.Error()))
		}
	}
	return compiled, nil
}

// check returns, on one line, the ways in which data breaks the schema at path.
func (s schemas) check(path string, data []byte) error {
	if s[path] == nil {
		return fmt.Errorf("there is no schema %s", path)
	}
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	if err != nil {
		return fmt.Errorf("not JSON: %w", err)
	}
	if err := s[path].Validate(value); err != nil {
		_, causes, _ := strings.Cut(err.Error(), "\n") // the first line only names the schema
		return fmt.Errorf("does not fit %s: %s", path, strings.TrimPrefix(oneLine(causes), "- "))
	}
	return nil
}
