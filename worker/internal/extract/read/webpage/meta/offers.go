package meta

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/askvalet/valet/shared"
)

// mostOffers is how many of a product's variants are listed.
const mostOffers = 250

// terms is what a schema.org Offer, AggregateOffer and PriceSpecification have in common.
type terms struct {
	Price        scalar `json:"price"`
	LowPrice     scalar `json:"lowPrice"`
	Currency     string `json:"priceCurrency"`
	Availability string `json:"availability"`
	PriceType    string `json:"priceType"`
}

// offer is a schema.org Offer.
type offer struct {
	terms
	Name          string      `json:"name"`
	SKU           scalar      `json:"sku"`
	Item          name        `json:"itemOffered"`
	Specification list[terms] `json:"priceSpecification"`
}

// aggregate is an Offer or an AggregateOffer. It does not nest, since a list within a list is decoded twice.
type aggregate struct {
	offer
	Offers list[offer] `json:"offers"`
}

// scalar is a JSON string or number, as written.
type scalar string

// UnmarshalJSON never fails: a value of another type is no price.
func (s *scalar) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(s)) != nil && data[0] >= '0' && data[0] <= '9' {
		*s = scalar(data)
	}
	return nil
}

// productOf returns an item with all that it and its variants offer.
func productOf(t *thing) shared.Product {
	var offers []shared.Offer
	for i := range t.Variants {
		variant := &t.Variants[i]
		offers = appendOffers(offers, variant.Offers, variantName(variant, t.Name))
	}
	// An offer beside the variants only sums them up.
	if !slices.ContainsFunc(offers, isPriced) {
		offers = appendOffers(offers, t.Offers, variantName(t, t.Name))
	}
	return shared.Product{Name: line(t.Name), Offers: offers}
}

// variantName returns what tells a variant from the others of its product.
func variantName(variant *thing, product string) string {
	var parts []string
	if variant.Name != product && variant.Name != "" {
		parts = append(parts, variant.Name)
	}
	for _, trait := range [...]string{variant.Color.Name, variant.Size.Name} {
		if trait != "" && !slices.Contains(strings.FieldsFunc(variant.Name, isSeparator), trait) {
			parts = append(parts, trait)
		}
	}
	return strings.Join(parts, ", ")
}

func isSeparator(r rune) bool { return strings.ContainsRune(" ,/()", r) }

func isPriced(o shared.Offer) bool { return o.Price != "" }

func appendOffers(offers []shared.Offer, stated []aggregate, variant string) []shared.Offer {
	for _, a := range stated {
		whole, start := a.read(variant), len(offers)
		for _, inner := range a.Offers {
			if o := inner.read(variant); isPriced(o) {
				o.Currency = cmp.Or(o.Currency, whole.Currency)
				o.Availability = cmp.Or(o.Availability, whole.Availability)
				offers = append(offers, o)
			}
		}
		if len(offers) == start && (isPriced(whole) || whole.Availability != "") {
			offers = append(offers, whole)
		}
	}
	return offers
}

func (o offer) read(variant string) shared.Offer {
	found := shared.Offer{Name: line(cmp.Or(o.Name, variant, o.Item.Name, string(o.SKU)))}
	for _, t := range append([]terms{o.terms}, o.Specification...) {
		// Any other type is that of a former or a suggested price.
		if t.PriceType == "" || strings.HasSuffix(t.PriceType, "SalePrice") {
			found.Price = cmp.Or(found.Price, decimal(string(t.Price)), decimal(string(t.LowPrice)))
		}
		found.Currency = cmp.Or(found.Currency, currency(t.Currency))
		found.Availability = cmp.Or(found.Availability, availability(t.Availability))
	}
	return found
}

// summed gives a product the terms of the first offer that is easiest to buy. It keeps the list only if there is a
// choice.
func summed(product shared.Product) shared.Product {
	if len(product.Offers) == 0 {
		return product
	}
	best := slices.MaxFunc(product.Offers, func(a, b shared.Offer) int { return ease(a) - ease(b) })
	product.Price, product.Currency, product.Availability = best.Price, best.Currency, best.Availability
	var distinct []shared.Offer
	for _, o := range product.Offers {
		if len(distinct) < mostOffers && !slices.Contains(distinct, o) {
			distinct = append(distinct, o)
		}
	}
	if product.Offers = distinct; len(distinct) < 2 {
		product.Offers = nil
	}
	return product
}

func ease(o shared.Offer) int {
	const unpriced, gone, awaited, inStock = 0, 1, 2, 3
	switch {
	case !isPriced(o):
		return unpriced
	case slices.Contains([]string{"OutOfStock", "SoldOut", "Discontinued", "Reserved"}, o.Availability):
		return gone
	case slices.Contains([]string{"InStock", "LimitedAvailability", "OnlineOnly", "InStoreOnly"}, o.Availability):
		return inStock
	}
	return awaited
}
