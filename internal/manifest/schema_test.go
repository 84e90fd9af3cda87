package manifest

import (
	"reflect"
	"slices"
	"testing"

	"github.com/google/cel-go/cel"
	"go.yaml.in/yaml/v3"

	"github.com/evenfold/evenfold/config/crd"
)

// TestSchemaIsUnderstood fails when the CRD gains a keyword or a rule that this package would pass over.
func TestSchemaIsUnderstood(t *testing.T) {
	known := []string{"description", "x-kubernetes-map-type", "anyOf"}
	for field := range reflect.TypeFor[schema]().Fields() {
		known = append(known, field.Tag.Get("yaml"))
	}
	var visit func(node map[string]any)
	visit = func(node map[string]any) {
		for keyword := range node {
			if !slices.Contains(known, keyword) {
				t.Errorf("the CRD uses %s", keyword)
			}
		}
		if node["anyOf"] != nil && node["x-kubernetes-int-or-string"] == nil {
			t.Errorf("the CRD uses anyOf in %v", node["description"])
		}
		children := []any{node["items"], node["additionalProperties"]}
		properties, _ := node["properties"].(map[string]any)
		for _, child := range properties {
			children = append(children, child)
		}
		for _, child := range children {
			if child, isSchema := child.(map[string]any); isSchema {
				visit(child)
			}
		}
		rules, _ := node["x-kubernetes-validations"].([]any)
		for _, r := range rules {
			checkRule(t, r.(map[string]any))
		}
	}
	var definition struct {
		Spec struct {
			Versions []struct{ Schema map[string]map[string]any }
		}
	}
	if err := yaml.Unmarshal(crd.YAML, &definition); err != nil {
		t.Fatal(err)
	}
	root := definition.Spec.Versions[0].Schema["openAPIV3Schema"]
	delete(root["properties"].(map[string]any), "status")
	visit(root)
}

func checkRule(t *testing.T, r map[string]any) {
	env, err := ruleEnv().Extend(cel.Variable("self", cel.DynType))
	if err != nil {
		t.Fatal(err)
	}
	if _, issues := env.Compile(r["rule"].(string)); issues.Err() != nil || r["message"] == nil {
		t.Errorf("the rule %s needs a message and plain CEL: %v", r["rule"], issues.Err())
	}
}
