package convert

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/manifest"
)

type spec struct {
	Image string `json:"image,omitempty"`
	job.Spec
	job.Retries
	Env    []envVar `json:"env,omitempty"`
	Map    workers  `json:"map,omitzero"`
	Reduce workers  `json:"reduce,omitzero"`
}

type envVar struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

type workers struct {
	Resources struct {
		Limits struct {
			Memory string `json:"memory"`
		} `json:"limits"`
	} `json:"resources"`
}

// marshal goes by way of JSON, which has the fields' names and keeps their order.
func marshal(name string, s spec) ([]byte, error) {
	data, err := json.Marshal(struct {
		APIVersion string            `json:"apiVersion"`
		Kind       string            `json:"kind"`
		Metadata   map[string]string `json:"metadata"`
		Spec       spec              `json:"spec"`
	}{manifest.APIVersion, manifest.Kind, map[string]string{"name": name}, s})
	if err != nil {
		return nil, err
	}
	var document yaml.Node
	if err := yaml.Unmarshal(data, &document); err != nil {
		return nil, err
	}
	restyle(&document)
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err = errors.Join(encoder.Encode(&document), encoder.Close())
	return text.Bytes(), err
}

// restyle lays a document out as a person would: small collections on one
// line, scripts as blocks, and quotes only where they are needed.
func restyle(node *yaml.Node) {
	for _, child := range node.Content {
		restyle(child)
	}
	needsLines := func(child *yaml.Node) bool {
		return child.Kind != yaml.ScalarNode || strings.Contains(child.Value, "\n")
	}
	switch {
	case node.Tag == "!!str":
		var styled yaml.Node
		if styled.Encode(node.Value) == nil && styled.Value == node.Value {
			*node = styled
		}
	case slices.ContainsFunc(node.Content, needsLines):
		node.Style = 0
	}
}
