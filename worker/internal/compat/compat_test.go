package compat

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/askvalet/valet/worker/internal/testkit"
)

const releasedSurface = "testdata/surface.txt"

var record = flag.String("record", "", "record the surface of the checkout in this folder as the released one")

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// surfaceOf returns a line for each thing in a checkout that a program or a deployment can depend on.
func surfaceOf(t *testing.T, root string) []string {
	valet := build(t, root)
	lines := slices.Concat(flagsOf(valet), schemasOf(t, valet), settingsOf(root), terraformOf(t, root))
	slices.Sort(lines)
	return slices.Compact(lines)
}

func TestNothingThatWasReleasedIsRemovedRenamedOrRetyped(t *testing.T) {
	if *record != "" {
		if err := os.WriteFile(releasedSurface, []byte(strings.Join(surfaceOf(t, *record), "\n")+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	present := surfaceOf(t, testkit.Root(t))
	kinds := map[string]bool{}
	for line := range strings.Lines(string(must(os.ReadFile(releasedSurface)))) {
		line = strings.TrimSpace(line)
		kinds[strings.Fields(line)[0]] = true
		if !slices.Contains(present, line) {
			t.Errorf("the last release has this, and the code does not: %s", line)
		}
	}
	for _, kind := range []string{"command", "flag", "schema", "setting", "variable", "output"} {
		if !kinds[kind] {
			t.Errorf("%s has no %s", releasedSurface, kind)
		}
	}
}
