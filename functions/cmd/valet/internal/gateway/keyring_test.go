package gateway

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/askvalet/valet/worker"
)

func TestKeysAreReadAsPeopleWriteThem(t *testing.T) {
	for _, text := range []string{"a=one,b=dHdv==", " a=one, b=dHdv==,\n", "a=one\r\nb=dHdv==", "b=dHdv== a=one", "a = one , b= dHdv=="} {
		keys, err := ParseKeys(text)
		if err != nil {
			t.Fatalf("%q: %v", text, err)
		}
		for token, want := range map[string]string{"one": "a", "dHdv==": "b", "dHdv": "", "": ""} {
			if key, err := keys.Check(t.Context(), token); key.Account != want || (want == "") != errors.Is(err, worker.ErrUnknownKey) {
				t.Errorf("%q: the key %q is of %q, %v", text, token, key.Account, err)
			}
		}
	}
	if weak := must(ParseKeys("a=short,b=" + acmeKey)).Weak(); !slices.Equal(weak, []string{"a"}) {
		t.Errorf("the weak keys are of %v", weak)
	}
}

func TestWrongKeySettingsAreNamedWithoutTheKey(t *testing.T) {
	for text, want := range map[string]string{
		"secret":            "entry 1 is not of the form",
		"secret==":          "entry 1 is not of the form",
		"=secret":           "entry 1 is not of the form",
		"a=secret,b=":       "entry 2 is not of the form",
		"a=,b=secret":       "entry 1 is not of the form",
		"a=secret,b=secret": "entry 2 has the key of an earlier entry",
	} {
		if _, err := ParseKeys(text); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestAStoredKeyIsReadEvery20SecondsAndNeverTrustedLonger(t *testing.T) {
	for _, later := range []error{worker.ErrUnknownKey, io.ErrClosedPipe} {
		synctest.Test(t, func(t *testing.T) {
			var failure error
			reads := 0
			keys := CacheKeys(func(context.Context, string) (worker.Key, error) {
				reads++
				return worker.Key{Account: "acme"}, failure
			})
			for range 20 {
				if key, err := keys.Check(t.Context(), "token"); err != nil || key.Account != "acme" || reads != 1 {
					t.Fatalf("got %v, %v after %d reads", key, err, reads)
				}
				failure = later
				time.Sleep(time.Second)
			}
			if _, err := keys.Check(t.Context(), "token"); !errors.Is(err, later) {
				t.Errorf("got %v, want %v", err, later)
			}
			if revoked := errors.Is(later, worker.ErrUnknownKey); keys.Remembers("token") == revoked {
				t.Errorf("after %v the key is remembered: %v", later, revoked)
			}
		})
	}
}
