package gateway

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/askvalet/valet/functions/cmd/valet/internal/backend"
	"github.com/askvalet/valet/shared"
)

func TestAGatewaysAddressIsReadAsPeoplePasteIt(t *testing.T) {
	for text, want := range map[string]string{
		"https://valet.example/":        "https://valet.example",
		" valet.example/mcp\n":          "https://valet.example",
		"localhost:8080":                "http://localhost:8080",
		"127.0.0.1:8080/":               "http://127.0.0.1:8080",
		"http://host.example/valet/mcp": "http://host.example/valet",
		"https://a:b@valet.example":     "",
		"ftp://valet.example":           "",
	} {
		u, err := parseAddress(text)
		if (err != nil) != (want == "") || err == nil && u.String() != want {
			t.Errorf("%q: got %v, %v; want %q", text, u, err, want)
		}
	}
}

func TestTheClientGivesOutcomesAsResultsAndTheGatewaysRefusalsAsErrors(t *testing.T) {
	server := httptest.NewServer(newGateway(&fakeBackend{}))
	defer server.Close()
	call := shared.Call{ID: " 7 ", Account: "other", Tool: "scrape"}
	client := must(NewClient(server.URL, acmeKey+"\n", time.Minute))
	defer client.Close()
	if result, _, err := backend.Call(t.Context(), client, call); err != nil || !result.OK || result.Account != "acme" || result.ID != " 7 " {
		t.Errorf("got %+v, %v", result, err)
	}
	call.Args = []byte(`{"fail": {"code": "rate_limited", "message": "wait", "retry_after_s": 9}}`)
	want := shared.Error{Code: shared.RateLimited, Message: "wait", Retryable: true, RetryAfterS: 9}
	if result, _, err := backend.Call(t.Context(), client, call); err != nil || *result.Error != want {
		t.Errorf("got %+v, %v", result, err)
	}
	client.key = "wrong"
	if _, _, err := backend.Call(t.Context(), client, call); err == nil || !strings.Contains(err.Error(), "the key is wrong") {
		t.Errorf("got %v", err)
	}
}

func TestTheClientFollowsNoRedirect(t *testing.T) {
	server := httptest.NewServer(http.RedirectHandler("/elsewhere", http.StatusTemporaryRedirect))
	defer server.Close()
	_, _, err := backend.Call(t.Context(), must(NewClient(server.URL, acmeKey, time.Minute)), shared.Call{Tool: "scrape"})
	if err == nil || !strings.Contains(err.Error(), "answered 307, but not as a Valet gateway does") {
		t.Errorf("got %v", err)
	}
}
