package deploytest

import (
	"regexp"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/askvalet/valet/worker"
)

// pattern evaluates one of Terraform's patterns, which are made of others.
func pattern(t *testing.T, tf terraform, name string) string {
	expression, parts := tf.local(t, name), map[string]cty.Value{}
	for _, reference := range expression.Variables() {
		part := reference[1].(hcl.TraverseAttr).Name
		parts[part] = cty.StringVal(pattern(t, tf, part))
	}
	value, problems := expression.Value(&hcl.EvalContext{Variables: map[string]cty.Value{"local": cty.ObjectVal(parts)}})
	if problems.HasErrors() {
		t.Fatal(problems)
	}
	return value.AsString()
}

func TestTerraformRefusesWhatTheWorkerWouldRefuse(t *testing.T) {
	tf := parseTerraform(t)
	hosts := []string{
		"a.example", "A.Example.", "bücher.example", "a..example", "-a.example", "a example", "a.example,b.example", "1.2.3.4",
		"1.2.3.999", "1.2.3", "[2001:db8::1]", "a.example:8080", "a.example:0", "a.example:99999", "me:secret@a.example", "", "*",
	}
	for setting, name := range map[string]string{
		"VALET_BLOCKED_DOMAINS": "domain_pattern", "VALET_SEARXNG_URL": "provider_url_pattern",
		"VALET_CONTACT_URL": "contact_url_pattern", "VALET_CONTACT_EMAIL": "email_pattern",
	} {
		accepts, accepted := regexp.MustCompile(pattern(t, tf, name)), 0
		for _, before := range []string{"", "https://", "ftp://", "*.", "me@"} {
			for _, host := range hosts {
				for _, after := range []string{"", "/", "/page", "/a b", "/?q=1", "/(x)", "/%zz", "#top"} {
					value := before + host + after
					if !accepts.MatchString(value) {
						continue
					}
					accepted++
					if _, err := worker.LoadConfig([]string{setting + "=" + value}); err != nil {
						t.Errorf("Terraform accepts %q: %v", value, err)
					}
				}
			}
		}
		if accepted == 0 {
			t.Errorf("%s accepts nothing", name)
		}
	}
}
