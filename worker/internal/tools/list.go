// Package tools has the one list of tools, and those that are a single file.
package tools

import (
	"slices"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/browser"
	"github.com/askvalet/valet/worker/internal/egress"
	"github.com/askvalet/valet/worker/internal/extract"
	"github.com/askvalet/valet/worker/internal/fetch"
	"github.com/askvalet/valet/worker/internal/provider"
	"github.com/askvalet/valet/worker/internal/tool"
	"github.com/askvalet/valet/worker/internal/tools/finance"
	"github.com/askvalet/valet/worker/internal/tools/fx"
	"github.com/askvalet/valet/worker/internal/tools/geocode"
	"github.com/askvalet/valet/worker/internal/tools/packages"
	"github.com/askvalet/valet/worker/internal/tools/search"
	"github.com/askvalet/valet/worker/internal/tools/uptime"
	"github.com/askvalet/valet/worker/internal/tools/webfetch"
)

// Parts is what the tools are made of. Each tool is given only what it uses.
type Parts struct {
	Valet, WebFetch egress.Identity
	Guard           *egress.Guard
	Gate            *fetch.Gate
	Extractor       *extract.Extractor
	Browsers        *browser.Pool
	Tickets         tool.Tickets
	Providers       provider.Config
}

// List returns every tool.
func List(p Parts) []tool.Tool {
	providers := provider.Env{Config: p.Providers, Identity: p.Valet, Tickets: p.Tickets}
	return []tool.Tool{
		Scrape(fetch.FamilyProfile(p.Valet, "scrape"), p.Gate, p.Extractor),
		Render(fetch.FamilyProfile(p.Valet, "render"), p.Gate, p.Browsers, p.Extractor),
		Screenshot(fetch.FamilyProfile(p.Valet, "screenshot"), p.Gate, p.Browsers),
		uptime.Tool(p.Valet, p.Gate, p.Guard),
		search.Tool(providers),
		finance.Tool(providers),
		geocode.Tool(providers),
		packages.Tool(providers),
		fx.Tool(providers),
		webfetch.Tool(fetch.WebFetchProfile(p.WebFetch), p.Gate, p.Extractor, p.Tickets),
	}
}

// described returns tools that can be asked about and not run. Building a tool does no I/O and uses none of its parts.
func described() []tool.Tool { return List(Parts{Browsers: &browser.Pool{}}) }

// Names returns the name of every tool.
func Names() []string { return tool.Names(described()) }

// Family describes the tools that go by the family's identity. webfetch has an identity of its own.
func Family() []tool.Tool {
	return slices.DeleteFunc(described(), func(t tool.Tool) bool { return t.Name == shared.WebFetchArgs{}.Tool() })
}

// FamilyNames returns the names of those tools.
func FamilyNames() []string { return tool.Names(Family()) }
