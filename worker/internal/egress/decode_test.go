package egress_test

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"syscall"
	"testing"
	"testing/iotest"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"

	"github.com/askvalet/valet/worker/internal/egress"
)

func encode(t *testing.T, plain []byte, codings ...string) []byte {
	for _, coding := range codings {
		var out bytes.Buffer
		var w io.WriteCloser
		switch coding {
		case "gzip":
			w = gzip.NewWriter(&out)
		case "deflate":
			w = zlib.NewWriter(&out)
		case "bare":
			w, _ = flate.NewWriter(&out, 1)
		case "br":
			w = brotli.NewWriter(&out)
		case "zstd":
			w, _ = zstd.NewWriter(&out)
		}
		if _, err := w.Write(plain); errors.Join(err, w.Close()) != nil {
			t.Fatalf("%s cannot be written", coding)
		}
		plain = out.Bytes()
	}
	return plain
}

func decode(header string, wire io.Reader) (string, error) {
	body, err := egress.ReadBody(context.Background(), response(header, io.NopCloser(wire)), 10<<20)
	if err != nil {
		return "", err
	}
	return string(body.Data), nil
}

func response(encoding string, wire io.ReadCloser) *http.Response {
	return &http.Response{Header: http.Header{"Content-Encoding": {encoding}}, Body: wire, ContentLength: -1}
}

func TestEachContentEncodingIsUndone(t *testing.T) {
	for _, c := range []struct{ header, applied string }{
		{"gzip", "gzip"}, {" X-GZIP ", "gzip"}, {"deflate", "deflate"}, {"deflate", "bare"}, {"br", "br"}, {"zstd", "zstd"},
		{"gzip, br", "gzip br"}, {"identity", ""}, {"UTF-8", ""}, {"gzip, aws-chunked", "gzip"},
	} {
		for _, want := range []string{"", strings.Repeat("Quince ripens late. ", 5000)} {
			wire := iotest.OneByteReader(bytes.NewReader(encode(t, []byte(want), strings.Fields(c.applied)...)))
			if got, err := decode(c.header, wire); err != nil || got != want {
				t.Errorf("%v: got %d bytes, %v; want %d", c, len(got), err, len(want))
			}
		}
		if got, err := decode(c.header, http.NoBody); err != nil || got != "" {
			t.Errorf("%v with no body: got %q, %v", c, got, err)
		}
	}
}

func TestBadBytesAreToldFromABrokenConnection(t *testing.T) {
	for _, coding := range []string{"gzip", "deflate", "br", "zstd"} {
		whole := encode(t, []byte(strings.Repeat("Quince ripens late. ", 50)), coding)
		for _, half := range [][]byte{whole[:1], whole[:len(whole)/2]} {
			if _, err := decode(coding, bytes.NewReader(half)); !errors.Is(err, egress.ErrEncoding) {
				t.Errorf("%s, %d bytes of a stream: got %v", coding, len(half), err)
			}
			_, err := decode(coding, io.MultiReader(bytes.NewReader(half), iotest.ErrReader(syscall.ECONNRESET)))
			if !errors.Is(err, syscall.ECONNRESET) || errors.Is(err, egress.ErrEncoding) {
				t.Errorf("%s, a reset after %d bytes: got %v", coding, len(half), err)
			}
		}
	}
	for _, header := range []string{"gzip", "zstd", "compress", "gzip, gzip, gzip"} {
		if _, err := decode(header, strings.NewReader("<html>plain</html>")); !errors.Is(err, egress.ErrEncoding) {
			t.Errorf("%s: got %v", header, err)
		}
	}
}

func TestPaddingBetweenTwoEncodingsIsBounded(t *testing.T) {
	emptyBlocks := bytes.Repeat([]byte{0, 0, 0, 0xff, 0xff}, 7<<20)
	wire := encode(t, append(emptyBlocks, encode(t, []byte("pears"), "bare")...), "zstd")
	if got, err := decode("deflate, zstd", bytes.NewReader(wire)); !errors.Is(err, egress.ErrEncoding) {
		t.Errorf("35 MiB of padding was read through: got %q, %v", got, err)
	}
}
