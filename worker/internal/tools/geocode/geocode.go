// Package geocode is the geocode tool, over a Nominatim that the operator names.
package geocode

import (
	"context"
	"math"
	"net/url"
	"strconv"
	"strings"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/provider"
	"github.com/askvalet/valet/worker/internal/tool"
)

const (
	maxChars     = 400
	defaultCount = 5
	maxCount     = 40
)

// Tool returns the geocode tool.
func Tool(env provider.Env) tool.Tool {
	info := tool.Info{
		Provider: true,
		Description: "Find the coordinates of an address or place, or the address at a latitude and longitude. " +
			"Give either query, or lat and lon. The data is OpenStreetMap's: show the attribution with it.",
		Positional: []string{"query"},
	}
	config := env.Config
	if !provider.IsSet(config.NominatimURL) {
		info.Missing = "geocode needs a provider: set VALET_NOMINATIM_URL to a Nominatim server that you may use"
	}
	client := env.Client(provider.Spec{
		Name:       "Nominatim",
		Tool:       "geocode",
		URL:        config.NominatimURL,
		URLSetting: "VALET_NOMINATIM_URL",
		Rate:       config.NominatimRate,
	})
	return tool.New(info, func(ctx context.Context, call *tool.Call, args shared.GeocodeArgs) (*shared.Places, error) {
		request, err := newRequest(args)
		if err != nil {
			return nil, err
		}
		response, err := client.Get(ctx, call, request)
		if err != nil {
			return nil, err
		}
		return places(client, request.Query, response)
	})
}

func newRequest(args shared.GeocodeArgs) (request provider.Request, err error) {
	language, country, err := provider.Locale(args.Language, args.Country)
	if err != nil {
		return request, err
	}
	count, err := provider.Count("count", args.Count, defaultCount, maxCount)
	if err != nil {
		return request, err
	}
	query := url.Values{"format": {"jsonv2"}, "addressdetails": {"1"}}
	if language != "" {
		query.Set("accept-language", language)
	}
	switch hasQuery, hasPoint := provider.Clean(args.Query) != "", provider.Clean(string(args.Lat+args.Lon)) != ""; {
	case hasQuery && hasPoint:
		return request, tool.Invalid("give query, or lat and lon, not both")
	case hasQuery:
		text, err := provider.Required("query", args.Query, maxChars)
		query.Set("q", text)
		query.Set("limit", strconv.Itoa(count))
		if country != "" {
			query.Set("countrycodes", strings.ToLower(country))
		}
		return provider.Request{Path: []string{"search"}, Query: query}, err
	case hasPoint:
		lat, err := degrees("lat", args.Lat, 90, "NS")
		if err != nil {
			return request, err
		}
		lon, err := degrees("lon", args.Lon, 180, "EW")
		query.Set("lat", lat)
		query.Set("lon", lon)
		return provider.Request{Path: []string{"reverse"}, Query: query}, err
	default:
		return request, tool.Invalid("give query to find a place, or lat and lon to find an address")
	}
}

// degrees reads a coordinate as it is copied from a map or a page: 48.85, 48,85
// or 33.87° S. poles holds the letters for the positive and the negative side.
func degrees(name string, arg shared.Decimal, limit float64, poles string) (string, error) {
	typed, err := provider.Required(name, string(arg), 2*provider.MaxDigits)
	if err != nil {
		return "", err
	}
	text := strings.NewReplacer(",", ".", "−", "-", "°", " ").Replace(strings.ToUpper(typed))
	if rest, ok := strings.CutSuffix(text, poles[:1]); ok {
		text = "+" + rest
	} else if rest, ok := strings.CutSuffix(text, poles[1:]); ok {
		text = "-" + rest
	}
	value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || math.IsNaN(value) || math.Abs(value) > limit {
		return "", tool.Invalid("%s is %q; it must be decimal degrees from -%v to %v", name, typed, limit, limit)
	}
	return strconv.FormatFloat(value, 'f', -1, 64), nil
}
