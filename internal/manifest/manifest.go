// Package manifest reads MapReduceJob manifests, and validates and defaults
// them with the schema that the API server uses. It imports no Kubernetes
// module, because users' programs link it.
package manifest

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/evenfold/evenfold/internal/job"
)

// The type of a job's document.
const (
	APIVersion = "evenfold.dev/v1alpha1"
	Kind       = "MapReduceJob"
)

// Job is a valid MapReduceJob with its defaults filled in.
type Job struct {
	Metadata Metadata `json:"metadata"`
	Spec     Spec     `json:"spec"`
	// Document is the job's position among the file's Objects.
	Document int `json:"-"`
}

// Metadata names an object.
type Metadata struct {
	Name         string `json:"name"`
	GenerateName string `json:"generateName"`
}

// Spec holds the fields that mean something outside a cluster.
type Spec struct {
	job.Spec
	job.Retries
	Env       []EnvVar     `json:"env"`
	Map       Workers      `json:"map"`
	Reduce    Workers      `json:"reduce"`
	Deadline  job.Duration `json:"deadline"`
	DependsOn []Metadata   `json:"dependsOn"`
}

// EnvVar is a variable of the user's code.
type EnvVar struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	// ValueFrom has one entry, which says where a cluster finds the value.
	ValueFrom map[string]struct {
		Optional bool `json:"optional"`
	} `json:"valueFrom"`
}

// Workers sizes the workers of one role.
type Workers struct {
	Slots     int `json:"slots"`
	Resources struct {
		Limits map[string]json.RawMessage `json:"limits"`
	} `json:"resources"`
}

// File is what a manifest holds.
type File struct {
	// Jobs has each job after those that it depends on.
	Jobs []*Job
	// ConfigMaps holds the data of each ConfigMap by its name.
	ConfigMaps map[string]map[string]string
	// Objects are all the documents, of any kind, as they were written.
	Objects []map[string]any
}

// Options say how to read a manifest.
type Options struct {
	// Name is the file's name in errors.
	Name string
	// Cluster adds the rules that hold only there, such as that URIs start with s3://.
	Cluster bool
	// Inputs replace the URIs of the job's inputs, in order. If it has at most
	// one input, that is repeated for each.
	Inputs []string
	// Output replaces the output's URI.
	Output string
}

// Parse reads a manifest that holds one job, to run on this machine.
func Parse(data []byte) (*Job, error) {
	file, err := Read(data, Options{Name: "manifest"})
	if err != nil {
		return nil, err
	}
	if len(file.Jobs) > 1 {
		return nil, fmt.Errorf("the manifest holds %d jobs, not one", len(file.Jobs))
	}
	return file.Jobs[0], nil
}

// Read reads a manifest of one or more jobs, in YAML or JSON. Its error has a
// line for each fault, which names the field.
func Read(data []byte, options Options) (*File, error) {
	documents, err := decodeDocuments(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", options.Name, err)
	}
	file := &File{ConfigMaps: map[string]map[string]string{}}
	var faults []error
	for _, doc := range documents {
		file.Objects = append(file.Objects, clone(doc.value))
		for _, found := range file.add(doc.value, options) {
			faults = append(faults, fmt.Errorf("%s:%d: %s", options.Name, doc.lineOf(found.path), found))
		}
	}
	switch {
	case len(faults) > 0:
		return nil, errors.Join(faults...)
	case len(file.Jobs) == 0:
		return nil, fmt.Errorf("%s holds no document of kind: %s", options.Name, Kind)
	case len(file.Jobs) > 1 && (options.Inputs != nil || options.Output != ""):
		return nil, fmt.Errorf("%s holds %d jobs, so --input and --output would be ambiguous", options.Name, len(file.Jobs))
	}
	if file.Jobs, err = inOrder(file.Jobs); err != nil {
		return nil, fmt.Errorf("%s: %w", options.Name, err)
	}
	return file, nil
}

func (f *File) add(object map[string]any, options Options) []fault {
	kind, _ := object["kind"].(string)
	version, _ := object["apiVersion"].(string)
	switch {
	case kind == "ConfigMap":
		var configMap struct {
			Metadata   Metadata
			Data       map[string]string
			BinaryData map[string][]byte
		}
		configMap.Data = map[string]string{}
		faults := convert(object, &configMap)
		for key, content := range configMap.BinaryData {
			configMap.Data[key] = string(content)
		}
		f.ConfigMaps[configMap.Metadata.Name] = configMap.Data
		return faults
	case kind == Kind && version != APIVersion:
		return []fault{{path{"apiVersion"}, "must be " + APIVersion}}
	case kind == Kind:
		j, faults := readJob(object, options)
		j.Document = len(f.Objects) - 1
		f.Jobs = append(f.Jobs, j)
		return faults
	case kind == "" || strings.HasPrefix(version, "evenfold."):
		return []fault{{path{"kind"}, "must be " + Kind}}
	}
	return nil
}

func readJob(object map[string]any, options Options) (*Job, []fault) {
	delete(object, "status") // As the API server does, so that a job fetched from it can be run.
	faults := override(object, options)
	faults = append(faults, checkMetadata(object)...)
	faults = append(faults, validate(object, options.Cluster)...)
	var j Job
	if len(faults) > 0 {
		return &j, faults
	}
	faults = convert(object, &j)
	if j.Metadata.Name == "" {
		j.Metadata.Name = strings.TrimRight(j.Metadata.GenerateName, "-.")
	}
	return &j, faults
}

func override(object map[string]any, options Options) []fault {
	spec, isObject := object["spec"].(map[string]any)
	if !isObject {
		return nil
	}
	if options.Output != "" {
		spec["output"] = withURI(spec["output"], options.Output)
	}
	if len(options.Inputs) == 0 {
		return nil
	}
	inputs, _ := spec["inputs"].([]any)
	if len(inputs) > 1 && len(inputs) != len(options.Inputs) {
		return []fault{{path{"spec", "inputs"}, fmt.Sprintf("there are %d inputs, so give --input %[1]d times, in their order", len(inputs))}}
	}
	replaced := make([]any, len(options.Inputs))
	for i, uri := range options.Inputs {
		var input any
		if len(inputs) > 0 {
			input = inputs[i%len(inputs)]
		}
		replaced[i] = withURI(input, uri)
	}
	spec["inputs"] = replaced
	return nil
}

func withURI(value any, uri string) map[string]any {
	object, _ := value.(map[string]any)
	object = clone(object)
	object["uri"] = uri
	return object
}

var objectName = regexp.MustCompile(`^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$`)

// checkMetadata stands in for the API server's own rules, which the CRD does not repeat.
func checkMetadata(object map[string]any) []fault {
	metadata, _ := object["metadata"].(map[string]any)
	name, _ := metadata["name"].(string)
	if prefix, _ := metadata["generateName"].(string); name == "" && prefix != "" {
		name = prefix + "x"
	}
	switch at := (path{"metadata", "name"}); {
	case name == "":
		return []fault{{at, "is required"}}
	case len(name) > 253 || !objectName.MatchString(name):
		return []fault{{at, "must be at most 253 lower-case letters, digits, hyphens and dots, with a letter or digit at each end"}}
	}
	return nil
}

func convert(object map[string]any, target any) []fault {
	data, err := json.Marshal(object)
	if err == nil {
		err = json.Unmarshal(data, target)
	}
	if err != nil {
		return []fault{{message: err.Error()}}
	}
	return nil
}
