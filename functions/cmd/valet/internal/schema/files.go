package schema

import (
	"encoding/json"
	"reflect"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker"
)

// File is the schema of one kind of message.
type File struct {
	Name string
	Data []byte
}

// Files returns the schemas of calls, results and billing events.
func Files(tools []worker.Tool) (files []File, _ error) {
	for _, kind := range []struct {
		name, title string
		message     reflect.Type
		// part is the key whose schema depends on the tool.
		part   string
		schema func(worker.Tool) (*jsonschema.Schema, error)
	}{
		{"call", "A Valet call", reflect.TypeFor[shared.Call](), "args", Arguments},
		{"result", "A Valet result or notice", reflect.TypeFor[shared.Result](), "output", Output},
		{"billing", "A Valet billing event", reflect.TypeFor[shared.BillingEvent](), "", nil},
	} {
		s, err := derive(kind.message, false)
		if err != nil {
			return nil, err
		}
		s.Schema, s.Title = "https://json-schema.org/draft/2020-12/schema", kind.title
		for _, tool := range tools {
			if kind.schema == nil {
				break
			}
			part, err := kind.schema(tool)
			if err != nil {
				return nil, err
			}
			s.AllOf = append(s.AllOf, &jsonschema.Schema{
				If:   withProperty("tool", &jsonschema.Schema{Const: new(any(tool.Name))}),
				Then: withProperty(kind.part, part),
			})
			if kind.part == "args" {
				s.Properties["tool"].Enum = append(s.Properties["tool"].Enum, tool.Name)
			}
		}
		data, err := json.MarshalIndent(s, "", "  ")
		if err != nil {
			return nil, err
		}
		files = append(files, File{kind.name + ".schema.json", append(data, '\n')})
	}
	return files, nil
}

func withProperty(name string, property *jsonschema.Schema) *jsonschema.Schema {
	return &jsonschema.Schema{Properties: map[string]*jsonschema.Schema{name: property}}
}
