package geocode

import (
	"bytes"
	"cmp"
	"math"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/provider"
)

const osmCredit = "Data © OpenStreetMap contributors, ODbL 1.0. https://osm.org/copyright"

type nominatimPlace struct {
	Licence     string           `json:"licence"`
	Name        string           `json:"name"`
	DisplayName string           `json:"display_name"`
	Lat         shared.Decimal   `json:"lat"`
	Lon         shared.Decimal   `json:"lon"`
	BoundingBox []shared.Decimal `json:"boundingbox"`
	Category    string           `json:"category"`
	Type        string           `json:"type"`
	OSMType     string           `json:"osm_type"`
	OSMID       shared.Decimal   `json:"osm_id"`
	// Address has an open set of keys.
	Address map[string]string `json:"address"`
}

// places reads the answer to a search or a reverse look-up.
func places(client *provider.Client, asked url.Values, response *provider.Response) (*shared.Places, error) {
	found, err := decode(asked, response)
	if err != nil {
		return nil, err
	}
	out := &shared.Places{Provenance: provider.Now("nominatim", cmp.Or(client.Text(found[0].Licence), osmCredit))}
	for _, raw := range found {
		place, ok := raw.place(client)
		if !ok {
			return nil, response.Unexpected()
		}
		out.Results = append(out.Results, place)
	}
	return out, nil
}

// decode returns at least one place.
func decode(asked url.Values, response *provider.Response) ([]nominatimPlace, error) {
	if response.Status == http.StatusForbidden && bytes.Contains(response.Body, []byte("temporarily blocked")) {
		return nil, response.Limited()
	}
	if !asked.Has("q") {
		if response.Status == http.StatusOK && response.Complaint().Message == "Unable to geocode" {
			return nil, shared.Errorf(
				shared.NotFound, "Nominatim has no address near %s, %s", asked.Get("lat"), asked.Get("lon"),
			)
		}
		found := make([]nominatimPlace, 1)
		return found, response.Decode(&found[0])
	}
	var found []nominatimPlace
	switch err := response.Decode(&found); {
	case err != nil:
		return nil, err
	case found == nil:
		return nil, response.Unexpected()
	case len(found) == 0:
		return nil, shared.Errorf(
			shared.NotFound, "Nominatim has no place for %q; try fewer or other words", asked.Get("q"),
		)
	}
	limit, _ := strconv.Atoi(asked.Get("limit")) // newRequest wrote it
	return found[:min(len(found), limit)], nil
}

func (p nominatimPlace) place(client *provider.Client) (place shared.Place, ok bool) {
	point, ok := coordinates(p.Lat, p.Lon)
	if !ok {
		return place, false
	}
	part := func(keys ...string) (value string) {
		for _, key := range keys {
			value = cmp.Or(value, client.Text(p.Address[key]))
		}
		return value
	}
	place = shared.Place{
		Name: client.Text(p.Name), DisplayName: client.Text(p.DisplayName), Lat: point[0], Lon: point[1],
		Category: client.Text(p.Category), Type: client.Text(p.Type),
		Address: shared.Address{
			HouseNumber: part("house_number"),
			Road:        part("road"),
			District:    part("suburb", "borough", "city_district", "quarter", "neighbourhood"),
			City:        part("city", "town", "village", "hamlet", "municipality"),
			County:      part("county"),
			State:       part("state", "province", "region"),
			Postcode:    part("postcode"),
			Country:     part("country"),
			CountryCode: strings.ToUpper(part("country_code")),
		},
	}
	if box, ok := coordinates(p.BoundingBox...); ok && len(box) == 4 {
		place.BoundingBox = shared.BoundingBox{South: box[0], North: box[1], West: box[2], East: box[3]}
	}
	if p.OSMType != "" && p.OSMID != "" {
		place.OSM = client.Text(p.OSMType + "/" + string(p.OSMID))
	}
	return place, true
}

func coordinates(texts ...shared.Decimal) (values []float64, ok bool) {
	for _, text := range texts {
		value, err := strconv.ParseFloat(string(text), 64)
		if err != nil || math.IsNaN(value) || math.Abs(value) > 180 {
			return nil, false
		}
		values = append(values, value)
	}
	return values, true
}
