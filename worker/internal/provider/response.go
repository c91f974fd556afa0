package provider

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/egress"
)

// defaultRetryAfter is the advice when a provider limits us and names no wait.
const defaultRetryAfter = 30 * time.Second

// Response is a provider's answer.
type Response struct {
	Status int
	Body   []byte
	header http.Header
	client *Client
}

// Decode reads the JSON of an answer with status 200 into v. Any other answer
// is provider_error.
func (r *Response) Decode(v any) error {
	if r.Status != http.StatusOK {
		return r.Failure()
	}
	if Unmarshal(r.Body, v) != nil {
		return r.Unexpected()
	}
	return nil
}

// Unmarshal reads a provider's JSON, in which one publisher's broken text must not spoil the rest.
func Unmarshal(data []byte, v any) error {
	return json.Unmarshal(data, v, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

// Unexpected returns the provider_error for a 200 that lacks what was asked for.
func (r *Response) Unexpected() *shared.Error {
	if said := r.Complaint().Message; said != "" {
		return r.Broken("reported an error: %s", said)
	}
	return r.Broken("sent an answer that is not in its documented format; check %s", r.client.spec.URLSetting)
}

// Failure returns the provider_error for an error status, with the provider's own words.
func (r *Response) Failure() *shared.Error {
	said := r.Complaint().Message
	if said == "" && strings.HasPrefix(r.header.Get("Content-Type"), "text/plain") {
		said = r.client.quote(string(r.Body))
	}
	said = cmp.Or(said, http.StatusText(r.Status), "no reason given")
	if r.Status == http.StatusNotFound {
		said += "; check " + r.client.spec.URLSetting
	}
	return r.Broken("answered %d: %s", r.Status, said)
}

// Broken returns a provider_error whose message starts with the provider's name.
// Any text of the provider's in it must come from Complaint or Text.
func (r *Response) Broken(format string, a ...any) *shared.Error {
	failure := r.client.failed(format, a...)
	failure.Status = r.Status
	// A key or a plan that was refused will be refused again.
	failure.Retryable = r.Status != http.StatusUnauthorized && r.Status != http.StatusPaymentRequired &&
		r.Status != http.StatusForbidden
	if wait := egress.RetryAfter(r.header); wait > 0 {
		return failure.After(wait)
	}
	return failure
}

// Limited returns rate_limited, and holds later calls back if the provider named a wait.
func (r *Response) Limited() *shared.Error {
	wait := cmp.Or(egress.RetryAfter(r.header), spentUntilReset(r.header))
	r.client.limiter.pause(wait)
	failure := shared.Errorf(shared.RateLimited, "%s is limiting this deployment's requests", r.client.spec.Name)
	if said := r.Complaint().Message; said != "" {
		failure.Message += ": " + said
	}
	failure.Status = r.Status
	return failure.After(cmp.Or(wait, defaultRetryAfter))
}

// spentUntilReset reads the X-RateLimit headers. Brave lists a value for each
// window and counts seconds; Finnhub has one window and gives a Unix time.
func spentUntilReset(header http.Header) (wait time.Duration) {
	value := func(name string, i int) string {
		if values := strings.Split(header.Get("X-RateLimit-"+name), ","); i < len(values) {
			return strings.TrimSpace(values[i])
		}
		return ""
	}
	for i := 0; value("Reset", i) != ""; i++ {
		seconds, err := strconv.ParseUint(value("Reset", i), 10, 32)
		// A limit of 0 is a window that does not apply.
		if err != nil || value("Limit", i) == "0" || cmp.Or(value("Remaining", i), "0") != "0" {
			continue
		}
		reset := time.Duration(seconds) * time.Second
		if seconds > 1e8 { // no window lasts three years
			reset = time.Until(time.Unix(int64(seconds), 0))
		}
		wait = max(wait, reset, time.Second)
	}
	return wait
}

// Complaint is an error as a provider worded it, fit to be quoted.
type Complaint struct{ Code, Message string }

// Complaint returns the error in a JSON body, in any of the providers' shapes,
// or the zero value.
func (r *Response) Complaint() Complaint {
	var body struct {
		Error  remark   `json:"error"`
		Errors []remark `json:"errors"`
	}
	if Unmarshal(r.Body, &body) != nil {
		return Complaint{}
	}
	said := append(body.Errors, body.Error)[0]
	return Complaint{
		Code:    r.client.quote(string(said.Code)),
		Message: r.client.quote(cmp.Or(said.Message, said.Detail, string(said.Code))),
	}
}

// remark is an error as a string or as an object.
type remark struct {
	// Code is a word for Brave and a number for Nominatim.
	Code    shared.Decimal `json:"code"`
	Message string         `json:"message"`
	Detail  string         `json:"detail"`
}

func (m *remark) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() == '"' {
		return json.UnmarshalDecode(decoder, &m.Message)
	}
	type object remark
	return json.UnmarshalDecode(decoder, (*object)(m))
}
