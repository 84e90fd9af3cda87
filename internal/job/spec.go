// Package job describes a MapReduce job and its progress as plain data. The
// MapReduceJob resource embeds these types, so each field is defined once.
//
// The markers on them become the resource's schema, which also validates
// manifests on one machine. Their rules therefore use only standard CEL.
package job

// Spec is what a job computes: the part of a manifest that means the same on a
// cluster and on one machine.
//
// +kubebuilder:object:generate=true
// +kubebuilder:validation:XValidation:rule="has(self.reducers) || self.partitioner.strategy == 'Range'",fieldPath=".reducers",message="reducers is required for every partitioner.strategy but Range"
// +kubebuilder:validation:XValidation:rule="!has(self.reducers) || self.reducers > 0 || !has(self.reducer) || !(has(self.reducer.command) || has(self.reducer.function) || (has(self.reducer.builtin) && self.reducer.builtin != 'identity'))",fieldPath=".reducer",message="reducer would never run, because reducers: 0 makes the job map-only"
// +kubebuilder:validation:XValidation:rule="!has(self.reducers) || self.reducers > 0 || !has(self.combiner) || (has(self.combiner.builtin) && self.combiner.builtin == 'none')",fieldPath=".combiner",message="combiner would never run, because reducers: 0 makes the job map-only"
// +kubebuilder:validation:XValidation:rule="self.partitioner.strategy != 'Salted' || !has(self.reducer) || (has(self.reducer.hotKeys) ? self.reducer.hotKeys.split != 'Never' : !has(self.reducer.command) && !has(self.reducer.function))",fieldPath=".partitioner.strategy",message="partitioner.strategy Salted divides a hot key's values among reducers, which this reducer does not allow: set reducer.hotKeys.split to Concatenate or Merge, or use Hash"
// +kubebuilder:validation:XValidation:rule="!has(self.reducer) || !has(self.reducer.builtin) || self.reducer.builtin != 'join' || size(self.inputs) == 2",fieldPath=".inputs",message="the join reducer needs exactly two inputs"
// +kubebuilder:validation:XValidation:rule="!has(self.partitioner.rules) || !has(self.reducers) || self.partitioner.rules.all(rule, rule.reducers.all(n, n < self.reducers))",fieldPath=".partitioner.rules",message="partitioner.rules[].reducers are numbered from 0, so each must be less than reducers"
type Spec struct {
	// Storage says where the object store is and how to sign in to it.
	// +optional
	Storage Storage `json:"storage,omitzero"`

	// Inputs are the sources of records. A key's values reach the reducer in this order.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=256
	Inputs []Input `json:"inputs"`

	// SplitSize is the input that one map task reads, such as 64Mi. By default
	// it is chosen from the input's size and the slots.
	// +optional
	SplitSize Size `json:"splitSize,omitzero"`

	// Mapper turns each record into keys and values. The default is the built-in identity.
	// +optional
	// +kubebuilder:validation:XValidation:rule="!has(self.builtin) || self.builtin in ['identity', 'words', 'fields']",fieldPath=".builtin",message="mapper.builtin must be identity, words or fields"
	Mapper Step `json:"mapper,omitzero"`

	// Combiner folds a key's values within a map task. Built-in reducers that can
	// combine do so unasked; the built-in none turns that off.
	// +optional
	// +kubebuilder:validation:XValidation:rule="has(self.builtin) || has(self.command) || has(self.function)",message="combiner needs one of builtin, command and function"
	// +kubebuilder:validation:XValidation:rule="!has(self.builtin) || self.builtin in ['none', 'sum', 'min', 'max', 'distinct', 'aggregate']",fieldPath=".builtin",message="combiner.builtin must be none, sum, min, max, distinct or aggregate"
	Combiner Step `json:"combiner,omitzero"`

	// Reducer sees each key with its values. The default is the built-in identity.
	// +optional
	Reducer Reducer `json:"reducer,omitzero"`

	// Reducers is the number of part files; 0 makes the job map-only. Under the
	// Range strategy it may be left out, and is then chosen from the map output.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100000
	Reducers *int32 `json:"reducers,omitempty"`

	// Partitioner assigns keys to reducers.
	// +optional
	// +kubebuilder:default={strategy: Range}
	Partitioner Partitioner `json:"partitioner,omitzero"`

	// Key describes a key of several fields, for secondary sort.
	Key *Key `json:"key,omitempty"`

	// Output is where and how the result is written.
	Output Output `json:"output"`

	// Files are placed, executable, in the working directory of commands, which is on PATH.
	// +kubebuilder:validation:MaxItems=128
	// +kubebuilder:validation:XValidation:rule="self.all(a, self.exists_one(b, b.name == a.name))",message="files[].name must be unique"
	Files []File `json:"files,omitempty"`

	// MaxBadRecords is how many unreadable records are skipped and counted before the job fails.
	// +kubebuilder:validation:Minimum=0
	MaxBadRecords int64 `json:"maxBadRecords,omitempty"`
}

// Size is a number of bytes, written as an integer or with a suffix (64Mi).
//
// +kubebuilder:validation:Type=""
// +kubebuilder:validation:XIntOrString
// +kubebuilder:validation:Pattern=`^([0-9]{1,18}|[0-9]{1,6}(\.[0-9]{1,3})?(Ki|Mi|Gi|Ti|k|M|G|T))$`
// +kubebuilder:validation:Format=""
// +kubebuilder:validation:XValidation:rule="type(self) == string || self > 0",message="must be a positive number of bytes"
type Size int64

// Storage says where the object store is and how to sign in to it.
//
// +kubebuilder:object:generate=true
// +kubebuilder:validation:XValidation:rule="!(has(self.secretName) && has(self.auth))",fieldPath=".auth",message="storage.auth and storage.secretName exclude each other"
type Storage struct {
	// Endpoint is the store's URL, such as http://minio.minio.svc:9000. Leave it out for AWS.
	// +kubebuilder:validation:MaxLength=2048
	// +kubebuilder:validation:XValidation:rule="self.matches('^https?://[^/@?# ]+/?$')",message="storage.endpoint must be http://HOST[:PORT] or https://HOST[:PORT], with no path and no credentials"
	Endpoint string `json:"endpoint,omitempty"`

	// Region is the bucket's region, such as eu-west-1.
	// +kubebuilder:validation:MaxLength=64
	Region string `json:"region,omitempty"`

	// SecretName names a Secret with the keys AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY,
	// and optionally AWS_SESSION_TOKEN and ca.crt. Without it pods use their workload identity.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`
	SecretName string `json:"secretName,omitempty"`

	// Auth asks for the machine's own credentials (InstanceProfile) or for none (Anonymous).
	// +kubebuilder:validation:Enum=InstanceProfile;Anonymous
	Auth string `json:"auth,omitempty"`

	// Scratch is the folder for intermediate data. The default is _scratch/ under the output.
	// +kubebuilder:validation:MaxLength=2048
	Scratch string `json:"scratch,omitempty"`

	// Locality selects the pods of a store that runs in the cluster. Map pods
	// then prefer their nodes, and next their zones.
	Locality *Locality `json:"locality,omitempty"`
}

// Values of Storage.Auth.
const (
	InstanceProfile = "InstanceProfile"
	Anonymous       = "Anonymous"
)

// Locality selects a store's pods.
//
// +kubebuilder:object:generate=true
type Locality struct {
	// Namespace holds the store's pods. The default is the job's own.
	// +kubebuilder:validation:MaxLength=63
	Namespace string `json:"namespace,omitempty"`

	// MatchLabels are labels that all of the store's pods carry.
	// +kubebuilder:validation:MinProperties=1
	// +kubebuilder:validation:MaxProperties=16
	MatchLabels map[string]string `json:"matchLabels"`
}

// Input is one source of records.
//
// +kubebuilder:object:generate=true
// +kubebuilder:validation:XValidation:rule="has(self.fixedLength) == (self.format == 'FixedLength')",fieldPath=".fixedLength",message="fixedLength is required for format FixedLength, and allowed for no other"
// +kubebuilder:validation:XValidation:rule="has(self.function) == (self.format == 'Custom')",fieldPath=".function",message="function is required for format Custom, and allowed for no other"
// +kubebuilder:validation:XValidation:rule="!has(self.csv) || self.format == 'CSV'",fieldPath=".csv",message="csv needs format: CSV"
type Input struct {
	// URI names an object, a folder with all below it, or a glob.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=2048
	URI string `json:"uri"`

	// Name is how a Go mapper tells this input from the others.
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name,omitempty"`

	// Mapper reads this input in place of the job's mapper.
	// +optional
	// +kubebuilder:validation:XValidation:rule="!has(self.builtin) || self.builtin in ['identity', 'words', 'fields']",fieldPath=".builtin",message="mapper.builtin must be identity, words or fields"
	Mapper Step `json:"mapper,omitzero"`

	// Format says how objects are cut into records. Compression goes by the file's extension.
	// +kubebuilder:validation:Enum=Text;CSV;JSONLines;FixedLength;WholeFile;Custom
	// +kubebuilder:default=Text
	Format string `json:"format,omitempty"`

	// Function names the Go input format, for format Custom.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Function string `json:"function,omitempty"`

	// Delimiter ends a Text record. By default LF, CRLF and CR do.
	// +kubebuilder:validation:MaxLength=256
	Delimiter string `json:"delimiter,omitempty"`

	// Encoding is the text's character set, such as windows-1252. The default is
	// UTF-8, or what a byte order mark says.
	// +kubebuilder:validation:MaxLength=64
	Encoding string `json:"encoding,omitempty"`

	// CSV describes a CSV input.
	CSV *CSVOptions `json:"csv,omitempty"`

	// FixedLength describes a FixedLength input.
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
//
// +kubebuilder:object:generate=true
type CSVOptions struct {
	// Header says whether each file names its columns.
	// +kubebuilder:default=true
	Header *bool `json:"header,omitempty"`

	// Delimiter is the character between fields. By default it is found from each file.
	// +kubebuilder:validation:MaxLength=1
	Delimiter string `json:"delimiter,omitempty"`

	// Decimal is the decimal mark of numbers: a point (the default) or a comma.
	// +kubebuilder:validation:Enum=".";","
	Decimal string `json:"decimal,omitempty"`
}

// FixedLengthSize describes a FixedLength input.
//
// +kubebuilder:validation:XValidation:rule="!has(self.keyBytes) || self.keyBytes <= self.recordBytes",fieldPath=".keyBytes",message="keyBytes must not exceed recordBytes"
type FixedLengthSize struct {
	// RecordBytes is the length of every record.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=134217728
	RecordBytes int32 `json:"recordBytes"`

	// KeyBytes is the length of the key that starts each record.
	// +kubebuilder:validation:Minimum=1
	KeyBytes int32 `json:"keyBytes,omitempty"`
}

// Step is a mapper, combiner or reducer.
//
// +kubebuilder:object:generate=true
// +kubebuilder:validation:XValidation:rule="(has(self.builtin) ? 1 : 0) + (has(self.command) ? 1 : 0) + (has(self.function) ? 1 : 0) <= 1",message="set only one of builtin, command and function"
type Step struct {
	// Builtin names a step that comes with Evenfold.
	// +kubebuilder:validation:MaxLength=32
	Builtin string `json:"builtin,omitempty"`

	// Command is a program and its arguments, run with no shell. It speaks Hadoop Streaming's protocol.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=256
	Command []string `json:"command,omitempty"`

	// Function is a name registered by the Go program that is the image's entry point.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Function string `json:"function,omitempty"`

	// Args are the step's settings. Every value is a string, so quote numbers.
	// +kubebuilder:validation:MaxProperties=128
	Args map[string]string `json:"args,omitempty"`
}

// Reducer is a step that sees each key with its values.
//
// +kubebuilder:object:generate=true
// +kubebuilder:validation:XValidation:rule="!has(self.builtin) || self.builtin in ['identity', 'sum', 'count', 'min', 'max', 'mean', 'distinct', 'top', 'join', 'aggregate']",fieldPath=".builtin",message="reducer.builtin must be identity, sum, count, min, max, mean, distinct, top, join or aggregate"
// +kubebuilder:validation:XValidation:rule="!has(self.hotKeys) || has(self.command) || has(self.function) || self.hotKeys.split in ['Never', !has(self.builtin) || self.builtin in ['identity', 'distinct', 'join'] ? 'Concatenate' : 'Merge']",fieldPath=".hotKeys.split",message="with a built-in reducer, hotKeys.split must be Never or the built-in's own mode: Concatenate for identity, distinct and join, Merge for the others"
// +kubebuilder:validation:XValidation:rule="!has(self.hotKeys) || has(self.hotKeys.merge) == (self.hotKeys.split == 'Merge' && (has(self.command) || has(self.function)))",fieldPath=".hotKeys.merge",message="hotKeys.merge is required when a command or function reducer sets split: Merge, and allowed nowhere else"
type Reducer struct {
	Step `json:",inline"`

	// HotKeys says whether one key's values may be divided among tasks. The
	// default is Never for a command or function; built-ins know their own.
	HotKeys *HotKeys `json:"hotKeys,omitempty"`
}

// HotKeys says whether one key's values may be divided among tasks.
//
// +kubebuilder:object:generate=true
type HotKeys struct {
	// Split is Never, Concatenate (the pieces' outputs stand side by side) or
	// Merge (they go, in order, through the merge step).
	// +kubebuilder:validation:Enum=Never;Concatenate;Merge
	Split string `json:"split"`

	// Merge is the reducer that makes one result of the pieces' outputs.
	// +optional
	// +kubebuilder:validation:XValidation:rule="has(self.builtin) || has(self.command) || has(self.function)",message="hotKeys.merge needs one of builtin, command and function"
	// +kubebuilder:validation:XValidation:rule="!has(self.builtin) || self.builtin in ['identity', 'sum', 'count', 'min', 'max', 'mean', 'distinct', 'top', 'aggregate']",fieldPath=".builtin",message="hotKeys.merge.builtin must be identity, sum, count, min, max, mean, distinct, top or aggregate"
	Merge Step `json:"merge,omitzero"`
}

// Values of HotKeys.Split.
const (
	Never       = "Never"
	Concatenate = "Concatenate"
	Merge       = "Merge"
)

// Partitioner assigns keys to reducers.
//
// +kubebuilder:object:generate=true
// +kubebuilder:validation:XValidation:rule="!has(self.keyFields) || self.strategy in ['Hash', 'Salted']",fieldPath=".keyFields",message="partitioner.keyFields needs strategy Hash or Salted"
// +kubebuilder:validation:XValidation:rule="has(self.rules) == (self.strategy == 'Rules')",fieldPath=".rules",message="partitioner.rules is required for strategy Rules, and allowed for no other"
// +kubebuilder:validation:XValidation:rule="has(self.function) == (self.strategy == 'Custom')",fieldPath=".function",message="partitioner.function is required for strategy Custom, and allowed for no other"
type Partitioner struct {
	// Strategy is Range (even key ranges, in total order), Hash (Hadoop's), Salted
	// (Hash, with hot keys spread), Rules or Custom.
	// +kubebuilder:validation:Enum=Range;Hash;Salted;Rules;Custom
	// +kubebuilder:default=Range
	Strategy string `json:"strategy,omitempty"`

	// KeyFields hashes only part of the key, as Hadoop's KeyFieldBasedPartitioner does: "-k1,2".
	// +kubebuilder:validation:MaxLength=256
	KeyFields string `json:"keyFields,omitempty"`

	// Rules send keys to chosen reducers; the first match wins. Other keys are
	// hashed over the reducers that no rule names.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=256
	Rules []Rule `json:"rules,omitempty"`

	// Function names the Go partitioner, for strategy Custom.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Function string `json:"function,omitempty"`
}

// Values of Partitioner.Strategy, besides Custom.
const (
	Range  = "Range"
	Hash   = "Hash"
	Salted = "Salted"
	Rules  = "Rules"
)

// Rule sends the keys it matches to the reducers it lists, numbered from 0.
//
// +kubebuilder:object:generate=true
// +kubebuilder:validation:XValidation:rule="has(self.keys) != has(self.pattern)",message="a rule needs exactly one of keys and pattern"
type Rule struct {
	// Keys are matched exactly.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=10000
	Keys []string `json:"keys,omitempty"`

	// Pattern is a regular expression in RE2 syntax.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=4096
	Pattern string `json:"pattern,omitempty"`

	// Reducers are the reducers that get the matching keys, numbered from 0.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=1000
	// +kubebuilder:validation:items:Minimum=0
	Reducers []int32 `json:"reducers"`
}

// Key describes a key of several fields, for secondary sort.
//
// +kubebuilder:validation:XValidation:rule="self.fields == 1 || has(self.groupFields)",fieldPath=".groupFields",message="key.groupFields is required when key.fields is more than 1"
// +kubebuilder:validation:XValidation:rule="!has(self.groupFields) || self.groupFields <= self.fields",fieldPath=".groupFields",message="key.groupFields must not exceed key.fields"
type Key struct {
	// Fields is how many leading fields of a map output line are its key, and sort.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=256
	// +kubebuilder:default=1
	Fields int32 `json:"fields,omitempty"`

	// GroupFields is how many leading fields of the key group and partition.
	// +kubebuilder:validation:Minimum=1
	GroupFields int32 `json:"groupFields,omitempty"`

	// Order makes fields numeric or reversed, in sort's notation: "-k1,1 -k2,2nr".
	// +kubebuilder:validation:MaxLength=1024
	Order string `json:"order,omitempty"`

	// Separator stands between fields. The default is a tab.
	// +kubebuilder:validation:MaxLength=16
	Separator string `json:"separator,omitempty"`
}

// Output is where and how the result is written.
//
// +kubebuilder:validation:XValidation:rule="has(self.function) == (has(self.format) && self.format == 'Custom')",fieldPath=".function",message="output.function is required for format Custom, and allowed for no other"
type Output struct {
	// URI is the folder for the part files and _SUCCESS.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=2048
	URI string `json:"uri"`

	// Format is how records are written. The default is Text, or Raw for FixedLength input.
	// +kubebuilder:validation:Enum=Text;CSV;Raw;Custom
	Format string `json:"format,omitempty"`

	// Function names the Go output format, for format Custom.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Function string `json:"function,omitempty"`

	// Compression compresses each part.
	// +kubebuilder:validation:Enum=gzip;zstd
	Compression string `json:"compression,omitempty"`

	// Overwrite lets the job replace an output that it did not write itself.
	Overwrite bool `json:"overwrite,omitempty"`
}

// File is placed, executable, in the working directory of commands.
//
// +kubebuilder:validation:XValidation:rule="(has(self.content) ? 1 : 0) + (has(self.configMap) ? 1 : 0) + (has(self.uri) ? 1 : 0) == 1",message="a file needs exactly one of content, configMap and uri"
type File struct {
	// Name is the file's name in the working directory.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:XValidation:rule="self.matches('^[^/]+$') && self != '.' && self != '..'",message="files[].name must be a plain file name, with no slash"
	Name string `json:"name"`

	// Content is the file's text.
	Content string `json:"content,omitempty"`

	// ConfigMap names a ConfigMap of the job's namespace that holds the file under its name.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`
	ConfigMap string `json:"configMap,omitempty"`

	// URI names an object to download.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=2048
	URI string `json:"uri,omitempty"`
}
