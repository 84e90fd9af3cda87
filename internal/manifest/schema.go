package manifest

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"go.yaml.in/yaml/v3"

	"github.com/evenfold/evenfold/config/crd"
)

// schema is the part of OpenAPI that the CRD uses. A test holds that it is all of it.
type schema struct {
	Type                 string             `yaml:"type"`
	Format               string             `yaml:"format"`
	IntOrString          bool               `yaml:"x-kubernetes-int-or-string"`
	Properties           map[string]*schema `yaml:"properties"`
	AdditionalProperties *schema            `yaml:"additionalProperties"`
	Items                *schema            `yaml:"items"`
	Required             []string           `yaml:"required"`
	Default              any                `yaml:"default"`
	Enum                 []string           `yaml:"enum"`
	Pattern              string             `yaml:"pattern"`
	Minimum              *int               `yaml:"minimum"`
	Maximum              *int               `yaml:"maximum"`
	MinLength            *int               `yaml:"minLength"`
	MaxLength            *int               `yaml:"maxLength"`
	MinItems             *int               `yaml:"minItems"`
	MaxItems             *int               `yaml:"maxItems"`
	MinProperties        *int               `yaml:"minProperties"`
	MaxProperties        *int               `yaml:"maxProperties"`
	ListType             string             `yaml:"x-kubernetes-list-type"`
	ListMapKeys          []string           `yaml:"x-kubernetes-list-map-keys"`
	Rules                []rule             `yaml:"x-kubernetes-validations"`
}

var rootSchema = sync.OnceValue(func() *schema {
	var definition struct {
		Spec struct {
			Versions []struct {
				Schema struct {
					Root *schema `yaml:"openAPIV3Schema"`
				}
			}
		}
	}
	if err := yaml.Unmarshal(crd.YAML, &definition); err != nil {
		panic(fmt.Sprintf("the embedded CRD is broken: %v", err))
	}
	root := definition.Spec.Versions[0].Schema.Root
	delete(root.Properties, "status")
	return root
})

// validate fills in the defaults of a job's document and returns its faults.
func validate(object map[string]any, cluster bool) []fault {
	root := *rootSchema()
	if !cluster {
		root.Rules = nil
	}
	var v validator
	v.value(&root, object, nil)
	if len(v.faults) > 0 {
		return v.faults // Rules may take the shape of a value for granted.
	}
	for _, check := range v.rules {
		v.faults = append(v.faults, check()...)
	}
	return v.faults
}

type validator struct {
	faults []fault
	rules  []func() []fault
}

func (v *validator) fail(at path, format string, args ...any) {
	v.faults = append(v.faults, fault{at, fmt.Sprintf(format, args...)})
}

func (v *validator) value(s *schema, value any, at path) {
	if !s.admits(value) {
		v.fail(at, "%s", s.typeMismatch(value))
		return
	}
	switch value := value.(type) {
	case map[string]any:
		v.object(s, value, at)
	case []any:
		v.list(s, value, at)
	case string:
		v.text(s, value, at)
	case int:
		v.bounds(value, s.Minimum, s.Maximum, at, "be", "")
		if s.Format == "int32" && s.Maximum == nil && value > math.MaxInt32 {
			v.fail(at, "must be at most %d", math.MaxInt32)
		}
	}
	for _, r := range s.Rules {
		v.rules = append(v.rules, func() []fault { return r.check(value, at) })
	}
}

func (s *schema) admits(value any) bool {
	switch value.(type) {
	case map[string]any:
		return s.Type == "object"
	case []any:
		return s.Type == "array"
	case bool:
		return s.Type == "boolean"
	case string:
		return s.Type == "string" || s.IntOrString
	case int:
		return s.Type == "integer" || s.IntOrString
	}
	return false
}

func (s *schema) typeMismatch(value any) string {
	switch value.(type) {
	case bool, int, float64:
		if s.Type == "string" || s.IntOrString {
			return fmt.Sprintf("must be a string: put the value in quotes, or YAML reads it as %v", value)
		}
	}
	wanted := map[string]string{
		"object": "a mapping of fields", "array": "a list", "boolean": "true or false",
		"string": "a string", "integer": "a whole number", "": "a whole number or a string",
	}
	return "must be " + wanted[s.Type]
}

func (v *validator) object(s *schema, object map[string]any, at path) {
	if s.Properties == nil && s.AdditionalProperties == nil {
		return
	}
	for name, field := range s.Properties {
		if object[name] == nil {
			delete(object, name)
			if field.Default != nil {
				object[name] = cloneValue(field.Default)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(object)) {
		switch field, known := s.Properties[name]; {
		case known:
			v.value(field, object[name], at.with(name))
		case s.AdditionalProperties == nil:
			v.fail(at.with(name), "unknown field%s", suggest(name, slices.Sorted(maps.Keys(s.Properties))))
		case object[name] == nil:
			delete(object, name)
		default:
			v.value(s.AdditionalProperties, object[name], at.with(name))
		}
	}
	for _, name := range s.Required {
		if object[name] == nil {
			v.fail(at.with(name), "is required")
		}
	}
	v.bounds(len(object), s.MinProperties, s.MaxProperties, at, "have", " entries")
}

func suggest(misspelt string, names []string) string {
	distance := func(name string) int {
		return levenshtein.ComputeDistance(strings.ToLower(misspelt), strings.ToLower(name))
	}
	nearest := slices.MinFunc(names, func(a, b string) int { return distance(a) - distance(b) })
	if distance(nearest) > 1+len(nearest)/4 {
		return "; the fields here are " + strings.Join(names, ", ")
	}
	names = slices.DeleteFunc(names, func(name string) bool { return distance(name) > distance(nearest) })
	return "; did you mean " + strings.Join(names, " or ") + "?"
}

func (v *validator) list(s *schema, list []any, at path) {
	v.bounds(len(list), s.MinItems, s.MaxItems, at, "have", " items")
	seen := map[string]bool{}
	for i, item := range list {
		v.value(s.Items, item, at.with(i))
		identity := s.identityOf(item)
		if seen[identity] && identity != "" {
			v.fail(at.with(i), "repeats the%s", identity)
		}
		seen[identity] = true
	}
}

// identityOf returns what must be unique about an item of this list, if anything must.
func (s *schema) identityOf(item any) (identity string) {
	if s.ListType == "set" {
		return fmt.Sprintf(" value %#v", item)
	}
	object, _ := item.(map[string]any)
	for _, key := range s.ListMapKeys {
		identity += fmt.Sprintf(" %s %#v", key, object[key])
	}
	return identity
}

func (v *validator) text(s *schema, text string, at path) {
	v.bounds(utf8.RuneCountInString(text), s.MinLength, s.MaxLength, at, "have", " characters")
	if s.Enum != nil && !slices.Contains(s.Enum, text) {
		v.fail(at, "%q is not one of %q", text, s.Enum)
	}
	if s.Pattern != "" && !regexp.MustCompile(s.Pattern).MatchString(text) {
		v.fail(at, "%q does not match %s", text, s.Pattern)
	}
}

func (v *validator) bounds(n int, least, most *int, at path, verb, unit string) {
	if least != nil && n < *least {
		v.fail(at, "must %s at least %d%s", verb, *least, unit)
	}
	if most != nil && n > *most {
		v.fail(at, "must %s at most %d%s", verb, *most, unit)
	}
}
