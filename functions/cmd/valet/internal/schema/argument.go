package schema

import (
	"reflect"
	"slices"
	"strings"

	"github.com/askvalet/valet/worker"
)

// Argument is what the tags of one field say to a caller.
type Argument struct {
	Name, Help string
	Choices    []string
	Required   bool
}

// Describe reads a field of a tool's arguments, and reports whether the tool offers it. The arguments
// of render embed those of scrape, of which the ones for files are scrape's alone.
func Describe(tool worker.Tool, field reflect.StructField) (_ Argument, offered bool) {
	name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
	argument := Argument{
		Name:     name,
		Help:     field.Tag.Get("jsonschema"),
		Choices:  choices(field),
		Required: options == "",
	}
	if tool.Name == "render" && name == "format" {
		argument.Choices = slices.DeleteFunc(argument.Choices, func(choice string) bool { return choice == "image" })
		argument.Help = "markdown (default), text or html."
	}
	only := field.Tag.Get("only")
	return argument, !field.Anonymous && (only == "" || only == tool.Name)
}

func choices(field reflect.StructField) []string {
	return strings.FieldsFunc(field.Tag.Get("enum"), func(r rune) bool { return r == ',' })
}

func enum(choices []string) (values []any) {
	for _, choice := range choices {
		values = append(values, choice)
	}
	return values
}
