package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// path leads to a field through names (string) and list positions (int).
type path []any

func (p path) with(step any) path { return append(slices.Clip(p), step) }

func (p path) String() string {
	var text strings.Builder
	for _, step := range p {
		if index, isIndex := step.(int); isIndex {
			fmt.Fprintf(&text, "[%d]", index)
		} else {
			fmt.Fprintf(&text, ".%s", step)
		}
	}
	return strings.TrimPrefix(text.String(), ".")
}

type fault struct {
	path    path
	message string
}

func (f fault) String() string {
	if len(f.path) == 0 {
		return f.message
	}
	return f.path.String() + ": " + f.message
}

type document struct {
	root  *yaml.Node
	value map[string]any
}

func decodeDocuments(data []byte) ([]document, error) {
	var documents []document
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	for {
		var node yaml.Node
		if err := decoder.Decode(&node); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, withLikelyCause(err, data)
		}
		doc := document{root: node.Content[0]}
		if doc.root.Tag == "!!null" {
			continue
		}
		if doc.root.Kind != yaml.MappingNode {
			return nil, fmt.Errorf("line %d: expected a document with apiVersion, kind, metadata and spec", doc.root.Line)
		}
		readAsKubectl(doc.root)
		if err := doc.root.Decode(&doc.value); err != nil {
			return nil, err
		}
		documents = append(documents, doc)
	}
}

// slips are what editors and web pages put in a manifest, and the parser's errors do not name.
var slips = []struct {
	pattern *regexp.Regexp
	advice  string
}{
	{regexp.MustCompile("(?m)^```"), "is a Markdown fence: remove it"},
	{regexp.MustCompile(`(?m)^[^#\n]*\x{a0}`), "has a no-break space: type a plain one"},
	{regexp.MustCompile(`(?m)^\t`), "is indented with a tab: use spaces"},
}

// withLikelyCause adds a slip to a syntax error. It is only a hint, since a script in a manifest may hold the same.
func withLikelyCause(err error, data []byte) error {
	for _, slip := range slips {
		if at := slip.pattern.FindIndex(data); at != nil {
			return fmt.Errorf("%w (line %d %s)", err, 1+bytes.Count(data[:at[0]], []byte("\n")), slip.advice)
		}
	}
	return err
}

// yaml11Booleans are the words that kubectl, which reads YAML 1.1, takes for booleans.
var yaml11Booleans = map[string]bool{
	"y": true, "Y": true, "yes": true, "Yes": true, "YES": true, "on": true, "On": true, "ON": true,
	"n": false, "N": false, "no": false, "No": false, "NO": false, "off": false, "Off": false, "OFF": false,
}

// readAsKubectl retags scalars so that a manifest means here what it means once
// kubectl has made JSON of it.
func readAsKubectl(node *yaml.Node) {
	if truth, isBoolean := yaml11Booleans[node.Value]; isBoolean && node.Kind == yaml.ScalarNode && node.Style == 0 {
		node.Tag, node.Value = "!!bool", strconv.FormatBool(truth)
	}
	switch node.Tag {
	case "!!timestamp":
		node.Tag = "!!str"
	case "!!float":
		if f, err := strconv.ParseFloat(node.Value, 64); err == nil && f == math.Trunc(f) && math.Abs(f) < 1<<53 {
			node.Tag, node.Value = "!!int", strconv.FormatInt(int64(f), 10)
		}
	}
	for i, child := range node.Content {
		readAsKubectl(child)
		if isKey := node.Kind == yaml.MappingNode && i%2 == 0; isKey && child.Kind == yaml.ScalarNode && child.Tag != "!!merge" {
			child.Tag = "!!str"
		}
	}
}

// lineOf returns the line of a field, or of the nearest field above it that exists.
func (d document) lineOf(at path) int {
	node, line := d.root, d.root.Line
	for _, step := range at {
		var next *yaml.Node
		for i, child := range node.Content {
			switch {
			case node.Kind == yaml.SequenceNode && step == i:
				next, line = child, child.Line
			case node.Kind == yaml.MappingNode && i%2 == 0 && step == child.Value:
				next, line = node.Content[i+1], child.Line
			}
		}
		if next == nil {
			break
		}
		node = next
	}
	return line
}

func clone(object map[string]any) map[string]any {
	copied := make(map[string]any, len(object))
	for name, value := range object {
		copied[name] = cloneValue(value)
	}
	return copied
}

func cloneValue(value any) any {
	switch value := value.(type) {
	case map[string]any:
		return clone(value)
	case []any:
		copied := make([]any, len(value))
		for i, item := range value {
			copied[i] = cloneValue(item)
		}
		return copied
	}
	return value
}
