package shared

import (
	"cmp"
	"strings"
	"time"
)

// PackageLookupArgs are the arguments of package_lookup.
type PackageLookupArgs struct {
	Ecosystem string `json:"ecosystem" jsonschema:"The registry to ask: npm, pypi, go or crates." enum:"npm,pypi,go,crates"`
	Name      string `json:"name" jsonschema:"The package, such as @types/node, requests, golang.org/x/net or serde."`
	Version   string `json:"version,omitzero" jsonschema:"One exact version, an npm tag such as next, or for npm and Go a series such as 18 or 18.x. The default is the latest."`
}

// Tool returns "package_lookup".
func (PackageLookupArgs) Tool() string     { return "package_lookup" }
func (PackageLookupArgs) output() *Package { return nil }

// Package is the output of package_lookup: one version of a package.
type Package struct {
	Ecosystem         string       `json:"ecosystem" jsonschema:"The registry that was asked." enum:"npm,pypi,go,crates"`
	Name              string       `json:"name" jsonschema:"The name as the registry spells it."`
	Version           string       `json:"version" jsonschema:"The version that this output describes."`
	LatestVersion     string       `json:"latest_version,omitzero" jsonschema:"The version that the ecosystem's installer picks by default."`
	Description       string       `json:"description,omitzero" jsonschema:"The publisher's summary. Go modules have none."`
	License           string       `json:"license,omitzero" jsonschema:"The licence that the publisher declares. Go modules declare none."`
	Homepage          string       `json:"homepage,omitzero" jsonschema:"The project's web page."`
	Repository        string       `json:"repository,omitzero" jsonschema:"The web address of the source."`
	PublishedAt       time.Time    `json:"published_at,omitzero" jsonschema:"When this version was published; for Go, committed."`
	Deprecated        bool         `json:"deprecated" jsonschema:"Whether the publisher advises against using it."`
	DeprecationReason string       `json:"deprecation_reason,omitzero" jsonschema:"The publisher's words on the deprecation."`
	Yanked            bool         `json:"yanked" jsonschema:"Whether this version was yanked or, in Go, retracted."`
	YankReason        string       `json:"yank_reason,omitzero" jsonschema:"The publisher's words on the yank."`
	Requires          string       `json:"requires,omitzero" jsonschema:"The language version that it needs, such as python >=3.9."`
	Dependencies      []Dependency `json:"dependencies,omitzero" jsonschema:"What it directly needs at run time, up to 500. Not given for crates."`
	Vulnerabilities   []string     `json:"vulnerabilities,omitzero" jsonschema:"The ids of advisories against this version. Only PyPI reports them."`
	Provenance
}

// Dependency is a package that another needs.
type Dependency struct {
	Name        string `json:"name" jsonschema:"The package that is needed."`
	Requirement string `json:"requirement,omitzero" jsonschema:"Which versions will do, in the ecosystem's own syntax."`
}

// String returns the version, a fact a line.
func (p Package) String() string {
	var out lines
	out.add("%s %s", p.Name, p.Version)
	if p.Deprecated {
		out.field("DEPRECATED", cmp.Or(p.DeprecationReason, "no reason given"))
	}
	if p.Yanked {
		out.field("YANKED", cmp.Or(p.YankReason, "no reason given"))
	}
	out.field("vulnerabilities", strings.Join(p.Vulnerabilities, ", "))
	out.field("description", p.Description)
	out.field("latest", p.LatestVersion)
	out.field("published", day(p.PublishedAt))
	out.field("license", p.License)
	out.field("requires", p.Requires)
	out.field("homepage", p.Homepage)
	out.field("repository", p.Repository)
	for _, d := range p.Dependencies {
		out.field("depends on", strings.TrimSpace(d.Name+" "+d.Requirement))
	}
	return append(out, p.Attribution).String()
}
