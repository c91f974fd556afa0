package sanitize

import "testing"

func TestOnlyWhatAPersonCanSeeRemains(t *testing.T) {
	for in, want := range map[string]string{
		"a\U000E0041\U000E007Fb":      "ab",
		"a\u200b\u202e\ufeff\u00adb":  "ab",
		"a\x00\x1b[1m\u009bb":         "a[1mb",
		"a\r\nb\rc\u2028\td":          "a\nb\nc\n\td",
		"a\xffb":                      "a\ufffdb",
		"a\u200d\ufe01\U000E0100b":    "ab",
		"❤\ufe0f\ufe01\ufe02\ufe03":   "❤\ufe0f",
		"👩\u200d🌾 1\ufe0f\u20e3":      "👩\u200d🌾 1\ufe0f\u20e3",
		"می\u200cخواهم":               "می\u200cخواهم",
		"é\u200c\u200d\u200c\u200d é": "é\u200c é",
	} {
		if got := Text(in); got != want {
			t.Errorf("%+q gave %+q, want %+q", in, got, want)
		}
	}
}
