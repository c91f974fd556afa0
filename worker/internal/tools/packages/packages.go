// Package packages is the package_lookup tool, over npm, PyPI, the Go module proxy and crates.io.
package packages

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/provider"
	"github.com/askvalet/valet/worker/internal/tool"
)

const (
	toolName   = "package_lookup"
	maxName    = 256
	maxVersion = 128
	maxListed  = 500

	alphanumeric = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
)

// registry is one ecosystem's way to look a package up.
type registry struct {
	client *provider.Client
	// lookup returns its strings as the registry sent them.
	lookup func(context.Context, query) (*shared.Package, error)
	// caseMatters says that React and react may be two packages.
	caseMatters bool
	// title names the registry in a sentence.
	title string
}

// query is one look-up. An empty version means the latest.
type query struct {
	client        *provider.Client
	call          *tool.Call
	name, version string
}

func (q query) get(ctx context.Context, path ...string) (*provider.Response, error) {
	return q.client.Get(ctx, q.call, provider.Request{Path: path})
}

// Tool returns the package_lookup tool.
func Tool(env provider.Env) tool.Tool {
	info := tool.Info{
		Provider: true,
		Description: "Look up a package on npm, PyPI, the Go module proxy or crates.io: its latest or a given version, licence and dependencies, and whether it is deprecated or yanked. " +
			"Use it to check that a package or version exists before you recommend or install it.",
		Positional: []string{"ecosystem", "name", "version"},
	}
	registries := map[string]registry{"npm": npm(env), "pypi": pypi(env), "go": goProxy(env), "crates": crates(env)}
	return tool.New(
		info,
		func(ctx context.Context, call *tool.Call, args shared.PackageLookupArgs) (*shared.Package, error) {
			ecosystem, err := parseEcosystem(args.Ecosystem)
			if err != nil {
				return nil, err
			}
			r := registries[ecosystem]
			q := query{client: r.client, call: call}
			if q.name, q.version, err = parseName(args.Name, args.Version); err != nil {
				return nil, err
			}
			found, err := r.find(ctx, q)
			if err != nil {
				return nil, err
			}
			found.Ecosystem, found.Provenance = ecosystem, provider.Now(ecosystem, "Package data from "+r.title)
			return cleaned(r.client, found), nil
		},
	)
}

// find tries the name as it was typed, as the ecosystem's installer would, and then in lower case.
func (r registry) find(ctx context.Context, q query) (*shared.Package, error) {
	found, err := r.lookup(ctx, q)
	if lower := strings.ToLower(q.name); errors.Is(err, errNoPackage) && r.caseMatters && lower != q.name {
		retry := q
		retry.name = lower
		found, err = r.lookup(ctx, retry)
	}
	if errors.Is(err, errNoPackage) {
		return nil, shared.Errorf(shared.NotFound, "%s has no package named %s", r.title, q.name)
	}
	return found, err
}

var errNoPackage = errors.New("no such package")

func (q query) noVersion(latest string) error {
	failure := shared.Errorf(shared.NotFound, "%s has no version %s", q.name, cmp.Or(q.version, "marked as the latest"))
	if latest != "" {
		failure.Message += "; the latest is " + q.client.Text(latest)
	}
	return failure
}

func parseEcosystem(arg string) (string, error) {
	name := provider.Clean(arg)
	switch strings.ToLower(name) {
	case "":
		return "", tool.Invalid("ecosystem is missing; it must be one of npm, pypi, go, crates")
	case "node", "nodejs", "javascript":
		name = "npm"
	case "pip", "python":
		name = "pypi"
	case "golang":
		name = "go"
	case "cargo", "crates.io", "crate", "rust":
		name = "crates"
	}
	return tool.Choice("ecosystem", name, "npm", "pypi", "go", "crates")
}

// parseName also takes a version from the name, as in react@18.2.0 or black==24.1.0.
func parseName(nameArg, versionArg string) (name, version string, err error) {
	if name, err = provider.Required("name", nameArg, maxName); err != nil {
		return "", "", err
	}
	version = strings.TrimLeft(provider.Clean(versionArg), "=@ ")
	// The first character may be the @ of an npm scope.
	if i := strings.IndexAny(name[1:], "@=") + 1; i > 0 {
		inName := strings.TrimLeft(name[i:], "=@ ")
		if version != "" && inName != "" && version != inName {
			return "", "", tool.Invalid(
				"name asks for the version %.60q and version for %.60q; give one", inName, version,
			)
		}
		name, version = strings.TrimSpace(name[:i]), cmp.Or(inName, version)
	}
	if strings.EqualFold(version, "latest") {
		version = ""
	}
	if version != "" && (len(version) > maxVersion || !spelled(version, ".-+_!") && !isSeries(version)) {
		return "", "", tool.Invalid(
			"version is %.60q; it must be one exact version such as 1.2.3, or a series such as 1.x, not a range",
			version,
		)
	}
	return name, version, nil
}

// spelled reports whether s starts with a letter or digit, and holds only those and the punctuation.
func spelled(s, punctuation string) bool {
	return s != "" && strings.Contains(alphanumeric, s[:1]) && strings.Trim(s, alphanumeric+punctuation) == ""
}

// withoutV returns a version as registries other than Go's write it.
func withoutV(version string) string {
	if len(version) > 1 && (version[0] == 'v' || version[0] == 'V') && version[1] >= '0' && version[1] <= '9' {
		return version[1:]
	}
	return version
}

// cleaned makes a publisher's words fit for a result.
func cleaned(client *provider.Client, p *shared.Package) *shared.Package {
	texts := []*string{
		&p.Name,
		&p.Version,
		&p.LatestVersion,
		&p.Description,
		&p.License,
		&p.DeprecationReason,
		&p.YankReason,
		&p.Requires,
	}
	p.Dependencies = p.Dependencies[:min(len(p.Dependencies), maxListed)]
	for i := range p.Dependencies {
		texts = append(texts, &p.Dependencies[i].Name, &p.Dependencies[i].Requirement)
	}
	p.Vulnerabilities = p.Vulnerabilities[:min(len(p.Vulnerabilities), maxListed)]
	for i := range p.Vulnerabilities {
		texts = append(texts, &p.Vulnerabilities[i])
	}
	for _, text := range texts {
		*text = client.Text(*text)
	}
	p.Homepage, p.Repository, p.PublishedAt = client.Link(p.Homepage), client.Link(p.Repository), p.PublishedAt.UTC()
	return p
}

// requires words the language version that a package needs, if it names one.
func requires(language, versions string) string {
	if versions == "" {
		return ""
	}
	if spelled(versions, ".") && language != "node" {
		versions = ">=" + versions
	}
	return language + " " + versions
}
