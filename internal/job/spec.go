// Package job describes a MapReduce job and its progress as plain data. The
// MapReduceJob resource embeds these types, so each field is defined once.
package job

// Spec is what a job computes: the part of a manifest that means the same on a
// cluster and on one machine.
type Spec struct {
	Storage       Storage     `json:"storage,omitzero"`
	Inputs        []Input     `json:"inputs"`
	SplitSize     Size        `json:"splitSize,omitzero"`
	Mapper        Step        `json:"mapper,omitzero"`
	Combiner      Step        `json:"combiner,omitzero"`
	Reducer       Reducer     `json:"reducer,omitzero"`
	Reducers      *int32      `json:"reducers,omitempty"`
	Partitioner   Partitioner `json:"partitioner,omitzero"`
	Key           *Key        `json:"key,omitempty"`
	Output        Output      `json:"output"`
	Files         []File      `json:"files,omitempty"`
	MaxBadRecords int64       `json:"maxBadRecords,omitempty"`
}

// Size is a number of bytes, written as an integer or with a suffix (64Mi).
type Size int64

// Storage says where the object store is and how to sign in to it.
type Storage struct {
	Endpoint   string `json:"endpoint,omitempty"`
	Region     string `json:"region,omitempty"`
	SecretName string `json:"secretName,omitempty"`
	Auth       string `json:"auth,omitempty"`
	Scratch    string `json:"scratch,omitempty"`
}

// Values of Storage.Auth.
const (
	InstanceProfile = "InstanceProfile"
	Anonymous       = "Anonymous"
)

// Input is one source of records.
type Input struct {
	URI         string           `json:"uri"`
	Name        string           `json:"name,omitempty"`
	Mapper      Step             `json:"mapper,omitzero"`
	Format      string           `json:"format,omitempty"`
	Function    string           `json:"function,omitempty"`
	Delimiter   string           `json:"delimiter,omitempty"`
	Encoding    string           `json:"encoding,omitempty"`
	CSV         *CSVOptions      `json:"csv,omitempty"`
	FixedLength *FixedLengthSize `json:"fixedLength,omitempty"`
}

// Formats of input and output. Custom also names a partitioner strategy.
const (
	Text        = "Text"
	CSV         = "CSV"
	JSONLines   = "JSONLines"
	FixedLength = "FixedLength"
	WholeFile   = "WholeFile"
	Raw         = "Raw"
	Custom      = "Custom"
)

// CSVOptions describes a CSV input.
type CSVOptions struct {
	Header    *bool  `json:"header,omitempty"`
	Delimiter string `json:"delimiter,omitempty"`
	Decimal   string `json:"decimal,omitempty"`
}

// FixedLengthSize describes a FixedLength input.
type FixedLengthSize struct {
	RecordBytes int32 `json:"recordBytes"`
	KeyBytes    int32 `json:"keyBytes,omitempty"`
}

// Step is a mapper, combiner or reducer.
type Step struct {
	Builtin  string            `json:"builtin,omitempty"`
	Command  []string          `json:"command,omitempty"`
	Function string            `json:"function,omitempty"`
	Args     map[string]string `json:"args,omitempty"`
}

// Reducer is a step that sees each key with its values.
type Reducer struct {
	Step    `json:",inline"`
	HotKeys *HotKeys `json:"hotKeys,omitempty"`
}

// HotKeys says whether one key's values may be divided among tasks.
type HotKeys struct {
	Split string `json:"split"`
	Merge Step   `json:"merge,omitzero"`
}

// Values of HotKeys.Split.
const (
	Never       = "Never"
	Concatenate = "Concatenate"
	Merge       = "Merge"
)

// Partitioner assigns keys to reducers.
type Partitioner struct {
	Strategy  string `json:"strategy,omitempty"`
	KeyFields string `json:"keyFields,omitempty"`
	Rules     []Rule `json:"rules,omitempty"`
	Function  string `json:"function,omitempty"`
}

// Values of Partitioner.Strategy, besides Custom.
const (
	Range  = "Range"
	Hash   = "Hash"
	Salted = "Salted"
	Rules  = "Rules"
)

// Rule sends the keys it matches to the reducers it lists, numbered from 0.
type Rule struct {
	Keys     []string `json:"keys,omitempty"`
	Pattern  string   `json:"pattern,omitempty"`
	Reducers []int32  `json:"reducers"`
}

// Key describes a key of several fields, for secondary sort.
type Key struct {
	Fields      int32  `json:"fields,omitempty"`
	GroupFields int32  `json:"groupFields,omitempty"`
	Order       string `json:"order,omitempty"`
	Separator   string `json:"separator,omitempty"`
}

// Output is where and how the result is written.
type Output struct {
	URI         string `json:"uri"`
	Format      string `json:"format,omitempty"`
	Function    string `json:"function,omitempty"`
	Compression string `json:"compression,omitempty"`
	Overwrite   bool   `json:"overwrite,omitempty"`
}

// File is placed, executable, in the working directory of commands.
type File struct {
	Name      string `json:"name"`
	Content   string `json:"content,omitempty"`
	ConfigMap string `json:"configMap,omitempty"`
	URI       string `json:"uri,omitempty"`
}
