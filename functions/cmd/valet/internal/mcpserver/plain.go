package mcpserver

import (
	"encoding/json"
	"reflect"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/askvalet/valet/functions/cmd/valet/internal/schema"
	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker"
)

// plainDefinition leaves a picture's bytes out of the output. They go as image content,
// since clients show structured content to the model as text.
func plainDefinition(tool worker.Tool) (*mcp.Tool, error) {
	input, err := schema.Arguments(tool)
	if err != nil {
		return nil, err
	}
	output, err := schema.Output(tool)
	if err != nil {
		return nil, err
	}
	if tool.Output == reflect.TypeFor[shared.Screenshot]() {
		schema.Remove(output, "image")
	} else if image := output.Properties["image"]; image != nil {
		schema.Remove(image, "data")
	}
	return &mcp.Tool{
		Name: tool.Name, Description: tool.Description, InputSchema: input, OutputSchema: output,
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(true)},
	}, nil
}

// plainReply has the output twice: as content, and as structured content unless the call failed.
func plainReply(result *shared.Result, output any) (_ *mcp.CallToolResult, err error) {
	reply, structured := &mcp.CallToolResult{}, result.Output
	if result.Error != nil {
		reply = toolError(refusal(result.Error))
	}
	add := func(content ...mcp.Content) { reply.Content = append(reply.Content, content...) }
	switch out := output.(type) {
	case *shared.Screenshot:
		structured, err = json.Marshal(screenshotFacts{Screenshot: out})
		add(&mcp.ImageContent{Data: out.Image, MIMEType: out.MIMEType}, &mcp.TextContent{Text: string(structured)})
	case *shared.Page:
		if out.Image != nil {
			structured, err = json.Marshal(pageFacts{Page: out, Image: imageFacts{Image: out.Image}})
			add(&mcp.ImageContent{Data: out.Image.Data, MIMEType: out.Image.MIMEType})
		}
		add(&mcp.TextContent{Text: plainPageText(out)})
	default:
		add(&mcp.TextContent{Text: string(result.Output)})
	}
	if !reply.IsError {
		reply.StructuredContent = structured
	}
	return reply, err
}

// In these types an outer field hides the embedded one that holds a picture's bytes.
type (
	screenshotFacts struct {
		*shared.Screenshot
		Image []byte `json:"image,omitempty"`
	}
	pageFacts struct {
		*shared.Page
		Image imageFacts `json:"image"`
	}
	imageFacts struct {
		*shared.Image
		Data []byte `json:"data,omitempty"`
	}
)
