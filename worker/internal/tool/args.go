package tool

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/askvalet/valet/shared"
)

// Invalid returns an invalid_call answer.
func Invalid(format string, a ...any) *shared.Error {
	return shared.Errorf(shared.InvalidCall, format, a...)
}

// Choice returns the choice that value names, whatever its case and the spaces
// around it. An empty value is the first choice.
func Choice(name, value string, choices ...string) (string, error) {
	clean := strings.ToLower(strings.TrimSpace(value))
	if clean == "" {
		return choices[0], nil
	}
	if !slices.Contains(choices, clean) {
		return "", Invalid("%s is %.60q; it must be one of %s", name, value, strings.Join(choices, ", "))
	}
	return clean, nil
}

// decodeArgs reads the arguments of the named tool into args, a pointer to its argument type.
func decodeArgs[A any](toolName string, raw []byte, args *A) error {
	// OpenAI's APIs hand over a model's arguments as a string of JSON.
	if inner := unquote(raw); jsontext.Value(inner).Kind() == '{' {
		raw = inner
	}
	err := json.Unmarshal(raw, args,
		json.RejectUnknownMembers(true),
		json.WithUnmarshalers(lenient()),
		jsontext.AllowInvalidUTF8(true), // JavaScript leaves half an emoji where it cuts a string
	)
	if err == nil {
		return nil
	}
	var bad *json.SemanticError
	if errors.Is(err, json.ErrUnknownName) && errors.As(err, &bad) {
		choices := strings.Join(names(toolName, bad.GoType), ", ")
		return Invalid("unknown argument %.100q; the choices are %s", path("", bad.JSONPointer), choices)
	}
	return Invalid("%s", Explain("args", err))
}

// Explain words a decoding error for the caller. root names the value that was decoded.
func Explain(root string, err error) string {
	var syntax *jsontext.SyntacticError
	if errors.As(err, &syntax) {
		if errors.Is(err, jsontext.ErrDuplicateName) {
			return fmt.Sprintf("the key %.100q is given twice", path(root, syntax.JSONPointer))
		}
		return fmt.Sprintf("not valid JSON at byte %d: %.200s", syntax.ByteOffset, syntax.Err.Error())
	}
	var bad *json.SemanticError
	if !errors.As(err, &bad) || bad.GoType == nil {
		return fmt.Sprintf("not valid JSON: %.200s", err.Error())
	}
	name := path(root, bad.JSONPointer)
	if name == "" {
		name = "a call"
	}
	ownWords := reflect.PointerTo(bad.GoType).Implements(reflect.TypeFor[json.Unmarshaler]())
	if bad.Err != nil && ownWords && bad.GoType != reflect.TypeFor[time.Time]() {
		return fmt.Sprintf("%.100s: %.200s", name, bad.Err.Error())
	}
	return fmt.Sprintf("%.100s must be %s", name, kind(bad.GoType))
}

func path(root string, pointer jsontext.Pointer) string {
	return strings.Trim(root+"."+strings.Join(slices.Collect(pointer.Tokens()), "."), ".")
}

func kind(t reflect.Type) string {
	if t == reflect.TypeFor[time.Time]() {
		return `an RFC 3339 time with a zone, such as "2026-01-31T10:00:30Z"`
	}
	switch t.Kind() {
	case reflect.Pointer:
		return kind(t.Elem())
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Int, reflect.Int64:
		return "a whole number"
	case reflect.Float64:
		return "a number"
	case reflect.Slice:
		return "a list of strings"
	default:
		return "a JSON object"
	}
}

// names lists the keys of t that the tool takes. A field tagged "only" belongs to the one tool that the tag names.
func names(toolName string, t reflect.Type) (list []string) {
	for _, field := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if only := field.Tag.Get("only"); name != "" && (only == "" || only == toolName) {
			list = append(list, name)
		}
	}
	return list
}
