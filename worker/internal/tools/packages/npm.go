package packages

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/provider"
	"github.com/askvalet/valet/worker/internal/tool"
)

func npm(env provider.Env) registry {
	return registry{
		client:      env.Client(npmSpec(env.Config)),
		lookup:      lookupNPM,
		caseMatters: true,
		title:       "the npm registry",
	}
}

// packument is npm's document of a whole package.
type packument struct {
	Tags     map[string]string         `json:"dist-tags"`
	Versions map[string]jsontext.Value `json:"versions"`
	// Time has a time for each version, and an object under "unpublished".
	Time map[string]loose `json:"time"`
}

// manifest is one version. Publishers write it, so its fields have many shapes.
type manifest struct {
	Name         string         `json:"name"`
	Version      string         `json:"version"`
	Description  loose          `json:"description"`
	License      loose          `json:"license"`
	Licenses     loose          `json:"licenses"`
	Homepage     loose          `json:"homepage"`
	Repository   loose          `json:"repository"`
	Deprecated   loose          `json:"deprecated"`
	Engines      jsontext.Value `json:"engines"`
	Dependencies jsontext.Value `json:"dependencies"`
}

func lookupNPM(ctx context.Context, q query) (*shared.Package, error) {
	if !isNPMName(q.name) {
		return nil, tool.Invalid("name is %.60q; an npm package is named like react or @types/node", q.name)
	}
	if q.version = withoutV(q.version); strings.ContainsAny(q.version, "^~<>| ") {
		return nil, tool.Invalid(
			"version is %.60q, which is a range; give one version, a tag, or a series such as 18 or 18.2", q.version,
		)
	}
	response, err := q.get(ctx, q.name)
	switch {
	case errors.Is(err, provider.ErrTooLarge):
		return lookupLargeNPM(ctx, q)
	case err != nil:
		return nil, err
	case response.Status == http.StatusNotFound:
		return nil, errNoPackage
	}
	var all packument
	if err := response.Decode(&all); err != nil {
		return nil, err
	}
	if _, gone := all.Time["unpublished"]; len(all.Versions) == 0 && (gone || all.Versions != nil) {
		return nil, shared.Errorf(shared.NotFound, "%s was unpublished from the npm registry", q.name)
	}
	if len(all.Versions) == 0 {
		return nil, response.Unexpected()
	}
	version := cmp.Or(
		all.Tags[cmp.Or(q.version, "latest")], newestOf(q.version, slices.Collect(maps.Keys(all.Versions))), q.version,
	)
	raw, ok := all.Versions[version]
	if !ok {
		return nil, q.noVersion(all.Tags["latest"])
	}
	var one manifest
	if provider.Unmarshal(raw, &one) != nil || one.Version == "" {
		return nil, response.Unexpected()
	}
	found := one.describe(all.Tags["latest"])
	found.PublishedAt, _ = time.Parse(time.RFC3339, all.Time[version].text) // a registry need not keep times
	return found, nil
}

// lookupLargeNPM serves a package with thousands of versions from the documents
// of single versions, which lack the time of publication.
func lookupLargeNPM(ctx context.Context, q query) (*shared.Package, error) {
	if isSeries(q.version) {
		return nil, tool.Invalid(
			"%s has too many versions to search for the series %s; give one version or a tag", q.name, q.version,
		)
	}
	var latest string
	var one manifest
	for _, version := range slices.Compact([]string{"latest", cmp.Or(q.version, "latest")}) {
		response, err := q.get(ctx, q.name, version)
		if err != nil {
			return nil, err
		}
		if response.Status == http.StatusNotFound {
			return nil, q.noVersion(latest)
		}
		one = manifest{}
		if err := response.Decode(&one); err != nil {
			return nil, err
		}
		if one.Version == "" {
			return nil, response.Unexpected()
		}
		latest = cmp.Or(latest, one.Version)
	}
	return one.describe(latest), nil
}

func isNPMName(name string) bool {
	parts := []string{name}
	if scoped, ok := strings.CutPrefix(name, "@"); ok {
		scope, rest, _ := strings.Cut(scoped, "/")
		parts = []string{scope, rest}
	}
	// "-" alone is where the registry keeps its other endpoints.
	return name != "-" && !slices.ContainsFunc(parts, func(part string) bool {
		return part == "" || part[0] == '.' || strings.Trim(part, alphanumeric+"-._") != ""
	})
}

func (m manifest) describe(latest string) *shared.Package {
	found := &shared.Package{
		Name: m.Name, Version: m.Version, LatestVersion: latest, Description: m.Description.text,
		License:  cmp.Or(m.License.kind, m.License.text, m.Licenses.kind, m.Licenses.text),
		Homepage: m.Homepage.text, Repository: repositoryPage(cmp.Or(m.Repository.url, m.Repository.text)),
		Deprecated: m.Deprecated.yes || m.Deprecated.text != "", DeprecationReason: m.Deprecated.text,
		Requires: requires("node", table(m.Engines)["node"].text),
	}
	dependencies := table(m.Dependencies)
	for _, name := range slices.Sorted(maps.Keys(dependencies)) {
		found.Dependencies = append(
			found.Dependencies, shared.Dependency{Name: name, Requirement: dependencies[name].text},
		)
	}
	return found
}

// repositoryPage turns package.json's ways to name a repository into a web address.
func repositoryPage(repository string) string {
	repository = strings.TrimSuffix(strings.TrimPrefix(repository, "git+"), ".git")
	scheme, rest, found := strings.Cut(repository, ":")
	switch {
	case !found && strings.Count(repository, "/") == 1:
		return "https://github.com/" + repository
	case scheme == "github" || scheme == "gitlab":
		return "https://" + scheme + ".com/" + rest
	case scheme == "bitbucket":
		return "https://bitbucket.org/" + rest
	case scheme == "git" || scheme == "ssh":
		return "https://" + strings.TrimPrefix(strings.TrimPrefix(rest, "//"), "git@")
	case strings.HasPrefix(scheme, "git@"):
		return "https://" + strings.TrimPrefix(scheme, "git@") + "/" + rest
	}
	return repository
}

// table reads an object. Some old packages have a list in its place, which says nothing.
func table(raw jsontext.Value) (entries map[string]loose) {
	if provider.Unmarshal(raw, &entries) != nil {
		return nil
	}
	return entries
}

// loose is a field that may be a string, a boolean, {"type", "url"}, or a list of which the first counts.
type loose struct {
	text, kind, url string
	yes             bool
}

func (l *loose) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	switch decoder.PeekKind() {
	case '"':
		return json.UnmarshalDecode(decoder, &l.text)
	case 't':
		return json.UnmarshalDecode(decoder, &l.yes)
	case '{':
		var object struct {
			Type loose `json:"type"`
			URL  loose `json:"url"`
		}
		err := json.UnmarshalDecode(decoder, &object)
		l.kind, l.url = object.Type.text, object.URL.text
		return err
	case '[':
		var list []loose
		err := json.UnmarshalDecode(decoder, &list)
		*l = append(list, loose{})[0]
		return err
	default:
		return decoder.SkipValue()
	}
}
