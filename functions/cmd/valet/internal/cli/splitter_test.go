package cli

import (
	"fmt"
	"strings"
	"testing"
)

func TestCallsAreFoundHoweverTheyAreLaidOut(t *testing.T) {
	for input, want := range map[string]string{
		"{\"a\":1}\n\n{\"a\":2}": `1{"a":1} 3{"a":2}`,
		`[{"a":1}, {"a":2}]`:     `1{"a":1} 1{"a":2}`,
		"```json\r\n[\r\n {\r\n\"a\":{}\r\n },\r\n{\"a\":2}\r\n]\r\n```": `3{"a":{}} 6{"a":2}`,
		"{\"a\":\n{\"a\":2}\n{\"a\":3}":                                  `1{"a": 2{"a":2} 3{"a":3}`,
		"{\"a\":1\n{\"a\":2}\nwords\n[1]\n{} x":                          `1{"a":1 2{"a":2} 3words 4[1] 5{}x`,
		"{\n\"a\":":                                                      `1{"a":`,
		"[]":                                                             ``,
	} {
		var got []string
		err := eachCall(t.Context(), strings.NewReader(input), func(number int, text []byte) {
			got = append(got, fmt.Sprint(number, strings.Join(strings.Fields(string(text)), "")))
		})
		if err != nil || strings.Join(got, " ") != want {
			t.Errorf("%q gave %q (%v), want %s", input, got, err, want)
		}
	}
}
