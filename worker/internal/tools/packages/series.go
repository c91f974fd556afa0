package packages

import (
	"regexp"
	"strings"

	"golang.org/x/mod/semver"
)

// seriesPattern matches a part of a version, as in 18, 18.x and 1.2.*.
var seriesPattern = regexp.MustCompile(`^v?(\d+(?:\.\d+)?)(?:\.[xX*]){0,2}$`)

func isSeries(version string) bool { return seriesPattern.MatchString(version) }

// newestOf returns the highest release of a series, or "" if it has none or is no series.
func newestOf(series string, versions []string) (newest string) {
	match := seriesPattern.FindStringSubmatch(series)
	canonical := func(version string) string { return "v" + strings.TrimPrefix(version, "v") }
	for _, version := range versions {
		v := canonical(version)
		if match != nil && strings.HasPrefix(v, "v"+match[1]+".") && semver.Prerelease(v) == "" &&
			semver.Compare(v, canonical(newest)) > 0 {
			newest = version
		}
	}
	return newest
}
