// Package schema derives JSON Schemas from the Go types in package shared.
package schema

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker"
)

// Arguments returns the schema of a tool's arguments, which admits no unknown key.
func Arguments(tool worker.Tool) (*jsonschema.Schema, error) {
	s, err := derive(tool.Args, true)
	if err != nil {
		return nil, err
	}
	for _, field := range reflect.VisibleFields(tool.Args) {
		argument, offered := Describe(tool, field)
		if property := s.Properties[argument.Name]; offered {
			property.Description, property.Enum = argument.Help, enum(argument.Choices)
		} else {
			Remove(s, argument.Name)
		}
	}
	return s, nil
}

// Output returns the schema of a tool's output. A later release may add keys to it.
func Output(tool worker.Tool) (*jsonschema.Schema, error) { return derive(tool.Output, false) }

func derive(t reflect.Type, arguments bool) (*jsonschema.Schema, error) {
	decimal := &jsonschema.Schema{Type: "string"}
	if arguments {
		decimal = &jsonschema.Schema{Types: []string{"string", "number"}}
	}
	s, err := jsonschema.ForType(t, &jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[shared.Decimal]():  decimal,
		reflect.TypeFor[time.Time]():       {Type: "string", Format: "date-time"},
		reflect.TypeFor[[]byte]():          {Type: "string", ContentEncoding: "base64"},
		reflect.TypeFor[json.RawMessage](): {},
	}})
	if err == nil {
		refine(s, t, arguments)
	}
	return s, err
}

// refine adds what the library cannot know: enum tags, and that Valet writes no null.
func refine(s *jsonschema.Schema, t reflect.Type, closed bool) {
	if len(s.Types) == 2 && s.Types[0] == "null" {
		s.Type, s.Types = s.Types[1], nil
	}
	switch {
	case t.Kind() == reflect.Pointer:
		refine(s, t.Elem(), closed)
	case s.Items != nil:
		refine(s.Items, t.Elem(), closed)
	case s.Properties != nil:
		if !closed {
			s.AdditionalProperties = nil
		}
		for _, field := range reflect.VisibleFields(t) {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if property := s.Properties[name]; property != nil {
				refine(property, field.Type, closed)
				property.Enum = enum(choices(field))
			}
		}
	}
}

// Remove takes properties out of an object's schema.
func Remove(s *jsonschema.Schema, names ...string) {
	named := func(name string) bool { return slices.Contains(names, name) }
	s.Required = slices.DeleteFunc(s.Required, named)
	s.PropertyOrder = slices.DeleteFunc(s.PropertyOrder, named)
	for _, name := range names {
		delete(s.Properties, name)
	}
}

// Portable reduces the schema of arguments to what every model's API takes. Gemini refuses a whole
// request over a list of types or the keyword additionalProperties.
func Portable(s *jsonschema.Schema) {
	if len(s.Types) > 0 {
		s.Type, s.Types = s.Types[0], nil
	}
	s.AdditionalProperties = nil
	if s.Items != nil {
		Portable(s.Items)
	}
	for _, property := range s.Properties {
		Portable(property)
	}
}
