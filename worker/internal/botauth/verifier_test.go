package botauth

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/askvalet/valet/worker/internal/egress"
	"github.com/askvalet/valet/worker/internal/testkit"
)

type message struct {
	URL    string
	Header http.Header
}

// evidence is the input of testdata/verify.cjs.
type evidence struct {
	Directory message
	Body      string
	Requests  []message
}

// judge returns what Cloudflare's library makes of each of the directory's signatures, then of each request.
func (e evidence) judge(t *testing.T) (outcomes []string) {
	t.Helper()
	modules := testkit.NodeModules(t)
	input, err := json.Marshal(e)
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), testkit.Program(t, "node"), "testdata/verify.cjs")
	cmd.Env, cmd.Stdin, cmd.Stderr = append(os.Environ(), "NODE_PATH="+modules), bytes.NewReader(input), t.Output()
	output, err := cmd.Output()
	if err == nil {
		err = json.Unmarshal(output, &outcomes)
	}
	if err != nil {
		t.Fatal(err)
	}
	return outcomes
}

// gather fetches the directory, and sends a site one signed request, over real sockets.
func gather(t *testing.T, keys *Keys) evidence {
	t.Helper()
	site := testkit.NewSite(t, testkit.Routes{DirectoryPath: keys.Directory().ServeHTTP})
	identity := testkit.Identity()
	identity.Sign = keys.Signer(identity.ContactURL)
	client := egress.NewClient(testkit.Guard(), nil)
	defer client.Close()
	u := mustURL(t, site.URL+DirectoryPath)
	resp, err := client.Get(t.Context(), identity.Agent("scrape"), u, "*/*")
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	if err != nil {
		t.Fatal(err)
	}
	return evidence{message{u.String(), resp.Header}, string(body), []message{{u.String(), site.Requests()[0].Header}}}
}

func TestCloudflaresVerifierAcceptsOurSignaturesAndNoCopyOfThem(t *testing.T) {
	const refused = "refused: invalid signature"
	for _, form := range []string{"cloudflare", "ietf"} {
		t.Run(form, func(t *testing.T) {
			keys := mustNew(t, Config{SigningKeys: testKey(1) + testKey(2), SignatureForm: form})
			first, second := keys.IDs()[0], keys.IDs()[1]
			e := gather(t, keys)
			sent := e.Requests[0]
			want := []string{first, second, first}
			for _, typed := range []string{"https://EXAMPLE.com:443/a?b", "https://bücher.example:8443/", "http://[2001:db8::1]/"} {
				e.Requests, want = append(e.Requests, message{typed, signed(t, keys, typed)}), append(want, first)
			}
			renamed := sent.Header.Clone()
			renamed.Set("Signature-Agent", strings.Replace(renamed.Get("Signature-Agent"), "askvalet.ai", "impostor.example", 1))
			e.Requests = append(e.Requests, message{"https://other.example/", sent.Header}, message{sent.URL, renamed})
			if got, want := e.judge(t), append(want, refused, refused); !slices.Equal(got, want) {
				t.Errorf("got %q\nwant %q", got, want)
			}
			e.Directory.URL, e.Requests = "https://mirror.example"+DirectoryPath, []message{}
			if got := e.judge(t); !slices.Equal(got, []string{refused, refused}) {
				t.Errorf("a mirror of the directory got %q", got)
			}
		})
	}
}

func TestDirectoryHasItsMediaTypeDigestAndOnlyPublicKeys(t *testing.T) {
	for form, covered := range map[string]string{"cloudflare": `("@authority";req)`, "ietf": `("@authority";req "content-digest")`} {
		w := httptest.NewRecorder()
		mustNew(t, Config{SigningKeys: testKey(1) + testKey(2), SignatureForm: form}).Directory().ServeHTTP(w, httptest.NewRequest(http.MethodGet, DirectoryPath, nil))
		sum, header := sha256.Sum256(w.Body.Bytes()), w.Header()
		if header.Get("Content-Type") != "application/http-message-signatures-directory+json" ||
			header.Get("Content-Digest") != "sha-256=:"+base64.StdEncoding.EncodeToString(sum[:])+":" ||
			strings.Count(header.Get("Signature-Input"), covered) != 2 {
			t.Errorf("%s: the header is %v", form, header)
		}
		var directory struct {
			Keys []struct{ Kty, Crv, Kid, X, Use string }
		}
		strict := json.NewDecoder(w.Body)
		strict.DisallowUnknownFields()
		if err := strict.Decode(&directory); err != nil || len(directory.Keys) != 2 {
			t.Errorf("%s: the keys are %+v: %v", form, directory, err)
		}
	}
}
