package mcpserver

import (
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/askvalet/valet/functions/cmd/valet/internal/schema"
	"github.com/askvalet/valet/worker"
)

// leanDefinition describes a tool in few words, since the list is in every turn of a conversation.
// The arguments that it leaves out are still accepted.
func leanDefinition(tool worker.Tool) (*mcp.Tool, error) {
	input, err := schema.Arguments(tool)
	if err != nil {
		return nil, err
	}
	schema.Portable(input)
	// These are a program's business, or have a default that a model has no reason to change.
	schema.Remove(input, "allowed_domains", "blocked_domains", "timeout_s", "from_anchor", "convert",
		"max_side", "quality", "scale", "safe_search")
	for name, property := range input.Properties {
		if help, ok := briefHelp(tool.Name, name); ok {
			property.Description = help
		}
	}
	return &mcp.Tool{
		// The server's instructions say so once for all tools.
		Name: tool.Name, Description: strings.TrimSuffix(tool.Description, " It obeys robots.txt."),
		InputSchema: input, Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true},
	}, nil
}

// briefHelp returns an argument's description in a lean list, if that differs from the usual one.
// It is empty where the name and the choices say everything.
func briefHelp(tool, argument string) (string, bool) {
	if tool == "scrape" && argument == "format" {
		return "image gives one page of a PDF as a picture.", true
	}
	help, ok := map[string]string{
		"url": "", "format": "", "ecosystem": "", "freshness": "", "dark": "", "full_page": "", "lat": "", "lon": "",
		"scope":     "Default main.",
		"selector":  "CSS: keep only this.",
		"exclude":   "CSS: drop this.",
		"max_chars": "Default " + leanChars + ", or " + leanFocusChars + " with focus.",
		"offset":    "Where to start, from an earlier reply.",
		"focus":     "A question or name. Returns only the passages on it.",
		"links":     "none drops link targets; list also lists them all.",
		"pages":     "Of a PDF or slides, such as 3-5,9.",
		"wait_for":  "A CSS selector to wait for.",
		"wait_ms":   "Least wait after loading.",
		"scroll":    "Scroll to the end first, so that lists load.",
		"scroll_y":  "Where to start, from an earlier reply.",
		"width":     "Default 1280.",
		"height":    "Default 800.",
		"language":  "Such as en or pt-BR.",
		"country":   "Such as DE.",
	}[argument]
	return help, ok
}
