package provider_test

import (
	"compress/gzip"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/provider"
	pt "github.com/askvalet/valet/worker/internal/provider/providertest"
	"github.com/askvalet/valet/worker/internal/testkit"
	"github.com/askvalet/valet/worker/internal/tool"
)

func newClient(spec provider.Spec) *provider.Client {
	spec.Name, spec.Tool, spec.URLSetting, spec.Key, spec.KeyHeader = "Acme", "Search", "ACME_URL", " "+pt.Key+"\n", "X-Key"
	return provider.Env{Identity: testkit.Identity()}.Client(spec)
}

func get(ctx context.Context, client *provider.Client, path ...string) (*provider.Response, error) {
	return client.Get(ctx, &tool.Call{}, provider.Request{Path: path})
}

// ask returns the error of a request to a provider that answers with handler.
func ask(t *testing.T, handler http.HandlerFunc) error {
	response, err := get(t.Context(), newClient(provider.Spec{URL: pt.Site(t, handler).URL}), "a")
	if err != nil {
		return err
	}
	return response.Decode(&struct{}{})
}

func TestRequestNamesTheToolCarriesTheTrimmedKeyAndCanBeTraced(t *testing.T) {
	site := pt.Site(t, pt.Answer(200, "{}", "Set-Cookie", "a=b"))
	client, call := newClient(provider.Spec{URL: site.URL + "/base/\n"}), &tool.Call{}
	for range 2 {
		if _, err := client.Get(t.Context(), call, provider.Request{Path: []string{"a"}, Query: url.Values{"q": {"x&y"}}}); err != nil {
			t.Fatal(err)
		}
	}
	const agent = "Valet-Search/0.1.0 (+https://askvalet.ai/bot)"
	seen, hop := site.Requests()[1], call.Trail.Hops()[1]
	pt.Equal(t, []string{seen.Target, seen.Header.Get("User-Agent"), seen.Header.Get("X-Key"), seen.Header.Get("Cookie")}, []string{"/base/a?q=x%26y", agent, pt.Key, ""})
	pt.Equal(t, []any{hop.URL.String(), hop.UserAgent, hop.Status}, []any{site.URL + seen.Target, agent, 200})
}

func TestNoPathSegmentLeavesItsPlace(t *testing.T) {
	site := pt.Site(t, pt.Answer(200, "{}"))
	client := newClient(provider.Spec{URL: site.URL + "/base"})
	pieces := rapid.SampledFrom([]string{"..", ".", "/", "\\", "%2e", "%2F", "?", "#", "@", ":", "a", "é", " ", "\r\n", "\x00", "//other.invalid"})
	rapid.Check(t, func(r *rapid.T) {
		segment := strings.Join(rapid.SliceOfN(pieces, 0, 5).Draw(r, "pieces"), "")
		_, err := get(t.Context(), client, segment, "end")
		if strings.Trim(segment, ".") == "" {
			pt.IsAnswer(t, err, shared.InvalidCall, "cannot be part of a name")
			return
		}
		targets := site.Targets()
		if want := "/base/" + url.PathEscape(segment) + "/end"; err != nil || targets[len(targets)-1] != want {
			r.Fatalf("got %v and %q, want %q", err, targets[len(targets)-1:], want)
		}
	})
}

func TestRedirectToAnotherOriginIsNeverFollowed(t *testing.T) {
	other := pt.Site(t, pt.Answer(200, "{}"))
	for _, location := range []string{other.URL + "/?key=" + pt.Key, strings.TrimPrefix(other.URL, "http:"), "file:///a", "http://["} {
		pt.IsAnswer(t, ask(t, testkit.Redirect(location)), shared.ProviderError, "Acme redirected to another host")
	}
	pt.Equal(t, other.Targets(), nil)
}

func TestRedirectOnTheProvidersHostIsFollowedThreeTimes(t *testing.T) {
	site := testkit.NewSite(t, testkit.Routes{"/old": testkit.Redirect("new"), "/new": testkit.Text("here"), "/loop": testkit.Redirect("/loop")})
	client := newClient(provider.Spec{URL: site.URL})
	if response, err := get(t.Context(), client, "old"); err != nil || string(response.Body) != "here" {
		t.Fatalf("got %v, %v", response, err)
	}
	_, err := get(t.Context(), client, "loop")
	pt.IsAnswer(t, err, shared.ProviderError, "more than 3 times")
	pt.Equal(t, site.Targets(), []string{"/old", "/new", "/loop", "/loop", "/loop", "/loop"})
}

func TestOnlyAHostThatTheOperatorSetMayBePrivate(t *testing.T) {
	site := pt.Site(t, pt.Answer(200, "{}"))
	_, err := get(t.Context(), newClient(provider.Spec{DefaultURL: site.URL}), "a")
	pt.IsAnswer(t, err, shared.ProviderError, "a loopback address")
	pt.Equal(t, site.Targets(), nil)
}

func TestProviderWithAnUntrustedCertificateNeverGetsTheKey(t *testing.T) {
	site := testkit.NewTLSSite(t, nil)
	_, err := get(t.Context(), newClient(provider.Spec{URL: site.URL}), "a")
	pt.IsAnswer(t, err, shared.ProviderError, "certificate")
	pt.Equal(t, site.Targets(), nil)
}

func TestUnusableURLIsNotConfigured(t *testing.T) {
	_, err := get(t.Context(), newClient(provider.Spec{URL: "off"}), "a")
	pt.IsAnswer(t, err, shared.NotConfigured, "ACME_URL must be a URL")
}

func TestEndlessCompressedAnswerIsCutOff(t *testing.T) {
	err := ask(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		for z, err := gzip.NewWriter(w), error(nil); err == nil; err = z.Flush() {
			_, _ = z.Write(make([]byte, 1<<16))
		}
	})
	pt.IsAnswer(t, err, shared.ProviderError, "more than the limit of 2 MiB")
	pt.Equal(t, errors.Is(err, provider.ErrTooLarge), true)
}

func TestSilentProviderIsAProviderError(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	_, err := get(ctx, newClient(provider.Spec{URL: pt.Site(t, testkit.Hang).URL}), "a")
	pt.IsAnswer(t, err, shared.ProviderError, "Acme did not answer within the time limit")
}

func TestLargeAnswersInFlightAreBounded(t *testing.T) {
	arrived := make(chan struct{}, 3)
	site := pt.Site(t, func(w http.ResponseWriter, r *http.Request) {
		arrived <- struct{}{}
		testkit.Hang(w, r)
	})
	client := newClient(provider.Spec{URL: site.URL, MaxBytes: 64 << 20})
	for range 2 {
		go func() { _, _ = get(t.Context(), client, "a") }()
		<-arrived
	}
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	_, err := get(ctx, client, "b")
	pt.IsAnswer(t, err, shared.ProviderError, "time limit")
	pt.Equal(t, site.Targets(), []string{"/a", "/a"})
}

func TestEchoedKeyStaysOutOfEveryError(t *testing.T) {
	raw := func(bytes string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			conn, _, _ := http.NewResponseController(w).Hijack()
			defer conn.Close()
			_, _ = conn.Write([]byte(bytes))
		}
	}
	for words, handler := range map[string]http.HandlerFunc{
		"answered 401: bad key REDACTED":     pt.Answer(401, `{"error":"bad key `+pt.Key+`"}`),
		"answered 400: escaped REDACTED":     pt.Answer(400, `{"error":{"code":400,"message":"escaped \u0074`+pt.Key[1:]+`"}}`),
		"answered 403: split REDACTED":       pt.Answer(403, `{"errors":[{"detail":"split t\u200b`+pt.Key[1:]+`"}]}`),
		"answered 500: plain REDACTED [2J a": pt.Answer(500, "plain "+pt.Key+" \x1b[2J\na", "Content-Type", "text/plain"),
		"xxREDAC":                            pt.Answer(502, `{"error":"`+strings.Repeat("x", 293)+pt.Key+`"}`),
		"answered 503: Service Unavailable":  pt.Answer(503, "<p>"+pt.Key, "Content-Type", "text/html"),
		"not in its documented format":       pt.Answer(200, pt.Key),
		"could not be reached":               raw(pt.Key + "\r\n\r\n"),
		"unexpected EOF":                     raw("HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n" + pt.Key),
	} {
		pt.IsAnswer(t, ask(t, handler), shared.ProviderError, words)
	}
}

func TestPasswordInAURLIsSentAsAHeaderAndKeptSecret(t *testing.T) {
	site := pt.Site(t, func(w http.ResponseWriter, r *http.Request) {
		user, password, _ := r.BasicAuth()
		http.Error(w, user+" "+password+" "+r.Header.Get("Authorization"), http.StatusForbidden)
	})
	call := &tool.Call{}
	response, err := newClient(provider.Spec{URL: strings.Replace(site.URL, "//", "//me:p%40ss@", 1)}).Get(t.Context(), call, provider.Request{})
	if err != nil {
		t.Fatal(err)
	}
	pt.Equal(t, response.Failure().Message, "Acme answered 403: me REDACTED Basic REDACTED")
	pt.Equal(t, call.Trail.Hops()[0].URL.String(), site.URL+"/")
}

func TestProvidersTextStaysOneVisibleLineAndALinkIsAWebAddress(t *testing.T) {
	client := newClient(provider.Spec{URL: "https://acme.example"})
	pt.Equal(t, client.Text(" a\x1b]0;b\a\r\n\tc\u202e\U000e0041 "+pt.Key), "a]0;b c REDACTED")
	pt.Equal(t, client.Text(strings.Repeat("é", 2000)), strings.Repeat("é", 999)+"…")
	for link, want := range map[string]string{
		"https://a.example/b c#readme":                    "https://a.example/b%20c#readme",
		"https://a.example/?k=" + pt.Key:                  "https://a.example/?k=REDACTED",
		"javascript:alert(1)":                             "",
		"https://me:secret@a.example/":                    "",
		"/relative":                                       "",
		"https://a.example/#" + strings.Repeat("a", 9000): "",
	} {
		pt.Equal(t, client.Link(link), want)
	}
}
