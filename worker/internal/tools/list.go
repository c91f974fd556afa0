// Package tools has the one list of tools, and those that are a single file.
package tools

import (
	"github.com/askvalet/valet/worker/internal/browser"
	"github.com/askvalet/valet/worker/internal/egress"
	"github.com/askvalet/valet/worker/internal/extract"
	"github.com/askvalet/valet/worker/internal/page"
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
	Gate            *page.Gate
	Extractor       *extract.Extractor
	Browsers        *browser.Pool
	Tickets         tool.Tickets
	Providers       provider.Config
}

// List returns every tool.
func List(p Parts) []tool.Tool {
	providers := provider.Env{Config: p.Providers, Identity: p.Valet, Tickets: p.Tickets}
	return []tool.Tool{
		Scrape(page.FamilyProfile(p.Valet, "Scrape"), p.Gate, p.Extractor),
		Render(page.FamilyProfile(p.Valet, "Render"), p.Gate, p.Browsers, p.Extractor),
		Screenshot(page.FamilyProfile(p.Valet, "Screenshot"), p.Gate, p.Browsers),
		uptime.Tool(p.Valet, p.Gate, p.Guard),
		search.Tool(providers),
		finance.Tool(providers),
		geocode.Tool(providers),
		packages.Tool(providers),
		fx.Tool(providers),
		webfetch.Tool(page.WebFetchProfile(p.WebFetch), p.Gate, p.Extractor, p.Tickets),
	}
}

// Names returns the name of every tool. Building a tool does no I/O and uses none of its parts.
func Names() []string { return tool.Names(List(Parts{Browsers: &browser.Pool{}})) }
