package compat

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// settingField matches a field of a settings struct: the last word of its type, and its variable.
var settingField = regexp.MustCompile("(\\w+) +`env:\"(\\w+)")

func settingsOf(root string) (lines []string) {
	for _, folder := range []string{"worker", "functions"} {
		must(0, filepath.WalkDir(filepath.Join(root, folder), func(path string, _ fs.DirEntry, err error) error {
			if strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go") {
				for _, match := range settingField.FindAllStringSubmatch(string(must(os.ReadFile(path))), -1) {
					lines = append(lines, fmt.Sprintf("setting %s %s", match[2], match[1]))
				}
			}
			return err
		}))
	}
	return lines
}

func terraformOf(t *testing.T, root string) (lines []string) {
	for _, path := range must(filepath.Glob(filepath.Join(root, "terraform", "*.tf"))) {
		file, problems := hclsyntax.ParseConfig(must(os.ReadFile(path)), path, hcl.InitialPos)
		if problems.HasErrors() {
			t.Fatal(problems)
		}
		for _, block := range file.Body.(*hclsyntax.Body).Blocks {
			switch block.Type {
			case "output":
				lines = append(lines, "output "+block.Labels[0])
			case "variable":
				kind, _, problems := typeexpr.TypeConstraintWithDefaults(block.Body.Attributes["type"].Expr)
				if problems.HasErrors() {
					t.Fatal(problems)
				}
				lines = append(lines, attributesOf(block.Labels[0], kind)...)
			}
		}
	}
	return lines
}

// attributesOf lists an object's attributes one by one, so that it may gain more.
func attributesOf(name string, kind cty.Type) (lines []string) {
	if !kind.IsObjectType() {
		return []string{fmt.Sprintf("variable %s %s", name, typeexpr.TypeString(kind))}
	}
	for attribute, inner := range kind.AttributeTypes() {
		lines = append(lines, attributesOf(name+"."+attribute, inner)...)
	}
	return lines
}
