package compat

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
)

func build(t *testing.T, root string) string {
	valet := filepath.Join(t.TempDir(), "valet")
	if out, err := exec.Command("go", "build", "-C", root, "-o", valet, "./functions/cmd/valet").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return valet
}

// flagLine matches a flag in the help: its short form, its name and its type.
var flagLine = regexp.MustCompile(`(?m)^ +(?:(-\w), )?(--[\w-]+)(?: (\w+))?  `)

// flagsOf lists a command's flags, and those of the commands below it.
func flagsOf(valet string, command ...string) []string {
	name := strings.Join(append([]string{"valet"}, command...), " ")
	lines := []string{"command " + name}
	help := string(must(exec.Command(valet, append(command, "--help")...).Output()))
	for _, match := range flagLine.FindAllStringSubmatch(help, -1) {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("flag %s %s %s", name, match[2], match[3])))
		if match[1] != "" {
			lines = append(lines, fmt.Sprintf("flag %s %s is %s", name, match[1], match[2]))
		}
	}
	if len(command) > 0 && !strings.Contains(help, "Available Commands:") {
		return lines
	}
	// The shell completion prints a line for each command, with a tab before its summary.
	choices := must(exec.Command(valet, append(append([]string{"__complete"}, command...), "")...).Output())
	for choice := range strings.Lines(string(choices)) {
		if sub, _, found := strings.Cut(choice, "\t"); found && sub != "help" {
			lines = append(lines, flagsOf(valet, append(command[:len(command):len(command)], sub)...)...)
		}
	}
	return lines
}

// schemasOf lists the fields of the three messages, and of each tool's arguments and output.
func schemasOf(t *testing.T, valet string) (lines []string) {
	dir := t.TempDir()
	must(exec.Command(valet, "schemas", dir).Output())
	for _, file := range must(os.ReadDir(dir)) {
		var schema jsonschema.Schema
		if err := json.Unmarshal(must(os.ReadFile(filepath.Join(dir, file.Name()))), &schema); err != nil {
			t.Fatal(err)
		}
		lines = append(lines, fieldsOf(strings.TrimSuffix(file.Name(), ".schema.json"), &schema)...)
	}
	return lines
}

func fieldsOf(path string, s *jsonschema.Schema) (lines []string) {
	if s == nil {
		return nil
	}
	for _, kind := range append(s.Types, s.Type) {
		if kind != "" {
			lines = append(lines, fmt.Sprintf("schema %s %s", path, kind))
		}
	}
	for _, choice := range s.Enum {
		lines = append(lines, fmt.Sprintf("schema %s = %v", path, choice))
	}
	for name, field := range s.Properties {
		lines = append(append(lines, "schema "+path+"."+name), fieldsOf(path+"."+name, field)...)
	}
	// Each tool's fields stand under the condition that "tool" is its name.
	for _, branch := range s.AllOf {
		lines = append(lines, fieldsOf(fmt.Sprintf("%s(%v)", path, *branch.If.Properties["tool"].Const), branch.Then)...)
	}
	return append(lines, fieldsOf(path+"[]", s.Items)...)
}
