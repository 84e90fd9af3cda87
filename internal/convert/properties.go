package convert

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/evenfold/evenfold/internal/job"
)

// The properties that are read in more than one place.
const (
	keyFields         = "stream.num.map.output.key.fields"
	lineSeparator     = "stream.map.output.field.separator"
	keySeparator      = "mapreduce.map.output.key.field.separator"
	partitionOptions  = "mapreduce.partition.keypartitioner.options"
	comparatorClass   = "mapreduce.job.output.key.comparator.class"
	comparatorOptions = "mapreduce.partition.keycomparator.options"
	compress          = "mapreduce.output.fileoutputformat.compress"
)

// currentNames maps the names of Hadoop 1, which most scripts still use.
var currentNames = map[string]string{
	"mapred.job.name":                           "mapreduce.job.name",
	"mapred.reduce.tasks":                       "mapreduce.job.reduces",
	"map.output.key.field.separator":            keySeparator,
	"mapred.text.key.partitioner.options":       partitionOptions,
	"mapred.output.key.comparator.class":        comparatorClass,
	"mapred.text.key.comparator.options":        comparatorOptions,
	"mapred.output.compress":                    compress,
	"mapred.output.compression.codec":           compress + ".codec",
	"mapred.task.timeout":                       "mapreduce.task.timeout",
	"mapred.map.max.attempts":                   "mapreduce.map.maxattempts",
	"mapred.reduce.max.attempts":                "mapreduce.reduce.maxattempts",
	"mapred.map.tasks.speculative.execution":    "mapreduce.map.speculative",
	"mapred.reduce.tasks.speculative.execution": "mapreduce.reduce.speculative",
	"mapred.max.split.size":                     "mapreduce.input.fileinputformat.split.maxsize",
}

var (
	hadoopProperty = regexp.MustCompile(`^(mapreduce|mapred|stream|yarn|dfs|fs|io|hadoop)\.`)
	notInVariable  = regexp.MustCompile(`[^A-Za-z0-9]`)
)

func (c *converter) addProperty(name, value string) {
	c.properties[cmp.Or(currentNames[name], name)] = value
}

// take removes a property and returns its value.
func (c *converter) take(name string) string {
	defer delete(c.properties, name)
	return c.properties[name]
}

func (c *converter) readProperties() []error {
	faults := []error{c.readReducers(), c.readKey(), c.readCompression()}
	readers := c.simpleProperties()
	for _, name := range slices.Sorted(maps.Keys(c.properties)) {
		switch value := c.properties[name]; {
		case readers[name] != nil:
			if err := readers[name](value); err != nil {
				faults = append(faults, fmt.Errorf("-D %s=%s: %w", name, value, err))
			}
		case hadoopProperty.MatchString(name):
			// The value is not repeated, since it may be a key to a store.
			faults = append(faults, fmt.Errorf("-D %s: this property cannot be carried over", name))
		default:
			// It is the script's own, which Hadoop hands over like this.
			c.addEnv(notInVariable.ReplaceAllString(name, "_"), value)
		}
	}
	for i := range c.spec.Inputs {
		c.spec.Inputs[i].Delimiter = c.delimiter
	}
	return slices.DeleteFunc(faults, func(err error) bool { return err == nil })
}

func (c *converter) simpleProperties() map[string]func(string) error {
	spec := &c.spec
	numeric := func(set func(int32)) func(string) error {
		return func(value string) error { n, err := number(value); set(n); return err }
	}
	memory := func(role *workers) func(string) error {
		return numeric(func(n int32) { role.Resources.Limits.Memory = fmt.Sprint(n, "Mi") })
	}
	// One setting covers both phases here, so it takes the more cautious value.
	attempts := numeric(func(n int32) { spec.MaxAttempts = max(spec.MaxAttempts, n) })
	speculative := func(value string) error {
		on, err := strconv.ParseBool(value)
		if !on {
			spec.Speculation = &on
		}
		return err
	}
	return map[string]func(string) error{
		"mapreduce.job.name":           setOnce(&c.name),
		"fs.s3a.endpoint":              setOnce(&spec.Storage.Endpoint),
		"fs.s3a.endpoint.region":       setOnce(&spec.Storage.Region),
		"mapreduce.map.memory.mb":      memory(&spec.Map),
		"mapreduce.reduce.memory.mb":   memory(&spec.Reduce),
		"mapreduce.map.maxattempts":    attempts,
		"mapreduce.reduce.maxattempts": attempts,
		"mapreduce.map.speculative":    speculative,
		"mapreduce.reduce.speculative": speculative,
		"mapreduce.task.timeout": numeric(func(ms int32) {
			const never = 99999 * time.Hour
			spec.ProgressTimeout = job.Duration(cmp.Or(time.Duration(ms)*time.Millisecond, never))
		}),
		"mapreduce.input.fileinputformat.split.maxsize": func(value string) (err error) {
			spec.SplitSize, err = job.ParseSize(value)
			return err
		},
		"mapreduce.input.fileinputformat.input.dir.recursive": func(value string) error {
			if value != "true" {
				return errors.New("a folder always stands for all that is below it")
			}
			return nil
		},
		"textinputformat.record.delimiter": setOnce(&c.delimiter),
	}
}

// setOnce lets an option win over the property that says the same, which is read later.
func setOnce(field *string) func(string) error {
	return func(value string) error { *field = cmp.Or(*field, value); return nil }
}

func (c *converter) readReducers() error {
	text := cmp.Or(c.reducers, c.take("mapreduce.job.reduces"), "1")
	reducers, err := number(text)
	if err != nil {
		return fmt.Errorf("-numReduceTasks %s: %w", text, err)
	}
	c.spec.Reducers = &reducers
	if reducers == 0 {
		c.spec.Reducer, c.spec.Combiner = job.Reducer{}, job.Step{} // Hadoop does not run them either.
	}
	if reducers > 1 {
		c.spec.Partitioner.Strategy = job.Hash
	}
	return nil
}

func (c *converter) readKey() error {
	fields, err := number(cmp.Or(c.take(keyFields), "1"))
	if err != nil {
		err = fmt.Errorf("-D %s: %w", keyFields, err)
	}
	key := job.Key{Separator: c.take(lineSeparator)}
	if fields != 1 {
		// A command sees lines rather than groups, so only the partitioner needs to know of them.
		key.Fields, key.GroupFields = fields, fields
	}
	partition := c.take(partitionOptions)
	if count := c.take("num.key.fields.for.partition"); count != "" && count != "0" {
		partition = "-k1," + count
	}
	if partition != "" && c.partitioner != "KeyFieldBasedPartitioner" {
		err = errors.Join(err, fmt.Errorf("-D %s has no effect without -partitioner org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner", partitionOptions))
	}
	if c.spec.Partitioner.Strategy == job.Hash {
		c.spec.Partitioner.KeyFields = partition
	}
	order, orderErr := c.readOrder()
	key.Order = order
	within := c.take(keySeparator)
	if cmp.Or(within, "\t") != cmp.Or(key.Separator, "\t") && partition+order != "" {
		err = errors.Join(err, fmt.Errorf("-D %s must equal -D %s, since a job has one key.separator", keySeparator, lineSeparator))
	}
	if key != (job.Key{}) {
		c.spec.Key = &key
	}
	return errors.Join(err, orderErr)
}

var (
	globalFlags = regexp.MustCompile(`^-[nr]+$`)
	spacedTerm  = regexp.MustCompile(`-k\s+`)
)

// readOrder returns the comparator's options with its lone -n and -r moved into
// the terms that they apply to.
func (c *converter) readOrder() (string, error) {
	class, options := c.take(comparatorClass), c.take(comparatorOptions)
	if class == "" && options == "" {
		return "", nil
	}
	if _, err := knownClass(class, "KeyFieldBasedComparator"); err != nil {
		return "", fmt.Errorf("-D %s must be KeyFieldBasedComparator, with or without -D %s", comparatorClass, comparatorOptions)
	}
	var flags, terms []string
	for option := range strings.FieldsSeq(spacedTerm.ReplaceAllString(options, "-k")) {
		if globalFlags.MatchString(option) {
			flags = append(flags, option[1:])
		} else {
			terms = append(terms, option)
		}
	}
	if len(terms) == 0 && flags != nil {
		terms = []string{"-k1"}
	}
	for i, term := range terms {
		if !strings.ContainsAny(term, "nr") {
			terms[i] += strings.Join(flags, "")
		}
	}
	return strings.Join(terms, " "), nil
}

func (c *converter) readCompression() error {
	on, codec := c.take(compress), c.take(compress+".codec")
	if on != "true" {
		return nil
	}
	class, err := knownClass(codec, "GzipCodec", "ZStandardCodec")
	if err != nil {
		return fmt.Errorf("-D %s needs -D %[1]s.codec to name GzipCodec or ZStandardCodec", compress)
	}
	c.spec.Output.Compression = map[string]string{"GzipCodec": "gzip", "ZStandardCodec": "zstd"}[class]
	return nil
}
