package cli

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/spf13/cobra"

	"github.com/askvalet/valet/functions/cmd/valet/internal/schema"
	"github.com/askvalet/valet/worker"
)

const definitionFormats = "anthropic, openai (Chat Completions), openai-responses, gemini or mcp"

// definition is a tool as a model's API takes it. Each format uses some of the fields.
type definition struct {
	Type         string             `json:"type,omitzero"`
	Function     *definition        `json:"function,omitzero"`
	Name         string             `json:"name,omitzero"`
	Description  string             `json:"description,omitzero"`
	Anthropic    *jsonschema.Schema `json:"input_schema,omitzero"`
	Parameters   *jsonschema.Schema `json:"parameters,omitzero"`
	Strict       *bool              `json:"strict,omitzero"`
	InputSchema  *jsonschema.Schema `json:"inputSchema,omitzero"`
	OutputSchema *jsonschema.Schema `json:"outputSchema,omitzero"`
}

func define(tool worker.Tool, format string) (definition, error) {
	d := definition{Name: tool.Name, Description: tool.Description}
	input, err := schema.Arguments(tool)
	if err != nil {
		return d, err
	}
	switch strings.ToLower(format) {
	case "anthropic":
		d.Anthropic = input
	case "openai":
		d.Parameters = input
		return definition{Type: "function", Function: &d}, nil
	case "openai-responses":
		// Unless it is told otherwise, this API makes the model send every argument.
		d.Type, d.Parameters, d.Strict = "function", input, new(false)
	case "gemini":
		schema.Portable(input)
		d.Parameters = input
	case "mcp":
		d.InputSchema = input
		d.OutputSchema, err = schema.Output(tool)
	default:
		err = usagef("--format is %q; it must be %s", format, definitionFormats)
	}
	return d, err
}

func (a *app) toolsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "tools", Short: "Print the tools' definitions for function calling", Args: cobra.NoArgs}
	format := cmd.Flags().String("format", "anthropic", definitionFormats)
	configured := cmd.Flags().Bool("configured", false, "leave out the tools that this machine's settings cannot run")
	cmd.RunE = run(func(context.Context, []string) error {
		tools := a.tools
		if *configured {
			w, err := a.embed()
			if err != nil {
				return err
			}
			defer w.Close()
			tools = runnable(w.Tools())
		}
		var list []definition
		for _, tool := range tools {
			d, err := define(tool, *format)
			if err != nil {
				return err
			}
			list = append(list, d)
		}
		return a.printJSON(list)
	})
	return cmd
}

func runnable(tools []worker.Tool) []worker.Tool {
	return slices.DeleteFunc(tools, func(t worker.Tool) bool { return t.Missing != "" })
}

func (a *app) schemasCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "schemas FOLDER",
		Short: "Write the JSON Schemas of calls, results and billing events",
		Args:  cobra.ExactArgs(1),
		RunE: run(func(_ context.Context, args []string) error {
			files, err := schema.Files(a.tools)
			if err == nil {
				err = os.MkdirAll(args[0], 0o777)
			}
			for i := 0; err == nil && i < len(files); i++ {
				err = a.write(filepath.Join(args[0], files[i].Name), files[i].Data)
			}
			return err
		}),
	}
}
