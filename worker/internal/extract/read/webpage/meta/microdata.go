package meta

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/extract/read/webpage/layout"
)

// microdataOffers returns the offers in a page's microdata, if they have one price or are all of one product.
func microdataOffers(page *layout.Page) []shared.Offer {
	var prices []*html.Node
	note := func(n *html.Node) {
		if len(prices) < mostOffers && layout.Attr(n, "itemprop") == "price" {
			prices = append(prices, n)
		}
	}
	for _, n := range page.Notes {
		note(n)
	}
	for i := range page.Nodes {
		if n := &page.Nodes[i]; n.Kind != layout.Text {
			note(n.HTML)
		}
	}
	var offers []shared.Offer
	onePrice, oneProduct := true, true
	for _, n := range prices {
		o, scope := shared.Offer{Price: decimal(valueOf(n))}, scopeOf(n, "Offer")
		product := scopeOf(scope, "Product")
		if oneProduct = oneProduct && product != nil && product == scopeOf(prices[0], "Product"); oneProduct {
			o.Name = line(cmp.Or(property(scope, "name"), property(scope, "sku")))
			o.Currency = currency(property(scope, "priceCurrency"))
			o.Availability = availability(property(scope, "availability"))
		}
		offers = append(offers, o)
		onePrice = onePrice && o.Price == offers[0].Price
	}
	switch {
	case oneProduct:
		return slices.DeleteFunc(offers, func(o shared.Offer) bool { return !isPriced(o) })
	case onePrice:
		return offers[:1]
	}
	return nil
}

// scopeOf returns the nearest item of a type that a node is in, or nil.
func scopeOf(n *html.Node, kind string) *html.Node {
	for n != nil && !strings.HasSuffix(layout.Attr(n, "itemtype"), "/"+kind) {
		n = n.Parent
	}
	return n
}

// property returns the value of an item's own property, if it is among the item's first nodes.
func property(item *html.Node, name string) string {
	const mostNodes = 200
	seen := 0
	for n := range item.Descendants() {
		if seen++; seen > mostNodes {
			break
		}
		// The name of a seller is not that of the offer.
		if layout.Attr(n, "itemprop") == name && (n.Parent == item || !layout.HasAttr(n.Parent, "itemscope")) {
			return valueOf(n)
		}
	}
	return ""
}

func valueOf(n *html.Node) string {
	const longest = 120
	text, _ := layout.ShortText(n, longest)
	return cmp.Or(layout.Attr(n, "content"), text, layout.Attr(n, "href"))
}
