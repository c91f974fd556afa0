package deploytest

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"testing"

	"cloud.google.com/go/cloudbuild/apiv1/v2/cloudbuildpb"
	"google.golang.org/protobuf/encoding/protojson"
	"sigs.k8s.io/yaml"
)

// parseBuild refuses a repeated key, an unknown field and a value of the wrong type.
func parseBuild(t *testing.T) *cloudbuildpb.Build {
	t.Helper()
	var build cloudbuildpb.Build
	data, err := yaml.YAMLToJSONStrict([]byte(read(t, "cloudbuild.yaml")))
	if err == nil {
		err = protojson.Unmarshal(data, &build)
	}
	if err != nil {
		t.Fatalf("cloudbuild.yaml: %v", err)
	}
	return &build
}

// commands returns the image and the command line of each step.
func commands(build *cloudbuildpb.Build) (lines []string) {
	for _, step := range build.Steps {
		lines = append(lines, strings.Join(slices.Concat([]string{step.Name, step.Entrypoint}, step.Args, step.Env), " "))
	}
	return lines
}

func TestNothingIsDeployedUntilEveryOtherStepHasPassed(t *testing.T) {
	build := parseBuild(t)
	after := map[string][]string{}
	for _, step := range build.Steps {
		if _, twice := after[step.Id]; twice || step.Id == "" || len(step.WaitFor) == 0 {
			t.Fatalf("step %q needs an id of its own, and a waitFor", step.Id)
		}
		var earlier []string
		for _, id := range step.WaitFor {
			if _, known := after[id]; !known && id != "-" {
				t.Errorf("%s waits for %q, which is no earlier step", step.Id, id)
			}
			earlier = slices.Concat(earlier, after[id], []string{id})
		}
		after[step.Id] = earlier
	}
	within(t, slices.Collect(maps.Keys(after)), append(after["deploy"], "deploy"), "deploy does not wait for this step")
	for _, image := range []string{"worker", "browser"} {
		within(t, []string{"test", "build-" + image}, after["push-"+image], "push-"+image+" does not wait for this step")
	}
}

func TestEverySubstitutionIsDefinedAndUsed(t *testing.T) {
	build := parseBuild(t)
	// $$ is a plain dollar sign.
	text := strings.ReplaceAll(strings.Join(slices.AppendSeq(commands(build), maps.Values(build.Substitutions)), "\n"), "$$", "")
	used, defined := matching(`\$\{?(\w*)`, []string{text}), slices.Collect(maps.Keys(build.Substitutions))
	// SHORT_SHA and the like are empty in a build that no trigger started.
	within(t, used, append(defined, "PROJECT_ID", "BUILD_ID"), "this substitution is not defined")
	within(t, defined, used, "this substitution is not used, which Cloud Build refuses")
	if !build.Options.GetDynamicSubstitutions() {
		t.Error("substitutions refer to one another, which needs options.dynamicSubstitutions")
	}
}

func TestBuildDeploysEachServiceWithItsImage(t *testing.T) {
	build, tf := parseBuild(t), parseTerraform(t)
	var want []string
	services := constant[map[string]service](t, tf, "services")
	byRank := func(a, b string) int { return services[a].Rank - services[b].Rank }
	for _, name := range slices.SortedFunc(maps.Keys(services), byRank) {
		want = append(want, name+` "${_`+strings.ToUpper(cmp.Or(services[name].Image, "worker"))+`_IMAGE}"`)
	}
	if got := matching(`(?m)^ *deploy (.+)$`, commands(build)); !slices.Equal(got, want) {
		t.Errorf("the build deploys %q, and Terraform ranks them as %q", got, want)
	}
	same(t, []string{build.Substitutions["_REGION"]}, []string{constant[string](t, tf, "region")}, "region")
}

func TestBuildAndDockerfileAgreeWithEachOtherAndWithGoMod(t *testing.T) {
	build, dockerfile := parseBuild(t), []string{read(t, "functions/Dockerfile")}
	within(t, matching(`--target=(\w+)`, commands(build)), matching(`(?m)^FROM .+ AS (\w+)$`, dockerfile), "the Dockerfile has no such target")
	within(t, matching(`--build-arg=(\w+)`, commands(build)), matching(`(?m)^ARG (\w+)`, dockerfile), "the Dockerfile has no such argument")
	images := matching(`golang:(\d+\.\d+)`, append(dockerfile, build.Substitutions["_GO_BASE"]))
	same(t, images, matching(`(?m)^go (\d+\.\d+)`, []string{read(t, "go.mod")}), "version of Go")
}

func TestTerraformLeavesTheImageToTheBuild(t *testing.T) {
	ignored := matching(`ignore_changes = \[(.*)\]`, []string{read(t, "terraform/modules/service/main.tf")})
	within(t, []string{"template[0].containers[0].image"}, matching(`[^, ]+`, ignored), "an apply would undo a release")
}
