// Package convert turns the arguments of Hadoop Streaming into a manifest.
package convert

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/evenfold/evenfold/internal/job"
)

// inlineBytes is how much of the job's files a manifest carries itself. kubectl
// apply copies a manifest into an annotation, which holds 256 KiB.
const inlineBytes = 128 << 10

type converter struct {
	name string
	spec spec
	// properties are the -D options that nothing has taken yet.
	properties              map[string]string
	partitioner, inputClass string
	reducers, delimiter     string
	inlined                 int
}

// Manifest returns the YAML of the job that args describe. They may start with
// "hadoop jar hadoop-streaming.jar". Its error names every option that it cannot carry over.
func Manifest(args []string) ([]byte, error) {
	c := &converter{properties: map[string]string{}}
	faults := c.readOptions(withoutLauncher(args))
	faults = append(faults, c.readProperties()...)
	if len(c.spec.Inputs) == 0 && len(faults) == 0 {
		faults = append(faults, errors.New("-input is required"))
	}
	if c.spec.Output.URI == "" && len(faults) == 0 {
		faults = append(faults, errors.New("-output is required"))
	}
	if c.spec.Mapper.Builtin != "" && c.inputClass != "KeyValueTextInputFormat" {
		faults = append(faults, errors.New("-mapper IdentityMapper would make byte offsets the keys: use -mapper cat"))
	}
	if len(faults) > 0 {
		return nil, errors.Join(faults...)
	}
	return marshal(objectName(c.name), c.spec)
}

// withoutLauncher drops the words that start Hadoop, which may follow our own options.
func withoutLauncher(args []string) []string {
	start := 0
	for start < len(args) && strings.HasPrefix(args[start], "--") {
		if start++; !strings.Contains(args[start-1], "=") {
			start++
		}
	}
	end := min(start, len(args))
	for end < len(args) && !strings.HasPrefix(args[end], "-") {
		end++
	}
	if start >= end || !launcherEnd.MatchString(args[end-1]) {
		return args
	}
	return slices.Concat(args[:start], args[end:])
}

var launcherEnd = regexp.MustCompile(`\.jar$|^streaming$`)

func (c *converter) readOptions(args []string) (faults []error) {
	for len(args) > 0 {
		name, values := args[0], []string(nil)
		if property, isJoined := strings.CutPrefix(name, "-D"); isJoined && property != "" {
			name, values = "-D", []string{property}
		} else if option, value, isJoined := strings.Cut(name, "="); isJoined && strings.HasPrefix(name, "--") {
			name, values = option, []string{value}
		}
		for args = args[1:]; len(args) > 0 && !strings.HasPrefix(args[0], "-"); args = args[1:] {
			values = append(values, args[0])
		}
		if err := c.readOption(name, values); err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", strings.Join(append([]string{name}, values...), " "), err))
		}
	}
	return faults
}

func (c *converter) readOption(name string, values []string) error {
	name = strings.TrimLeft(name, "-")
	read, known := c.options()[name]
	switch {
	case name == "verbose":
		return nil // It changes only what Hadoop's launcher prints.
	case !known:
		return errors.New("this option cannot be carried over")
	case len(values) == 0:
		return errors.New("it needs a value")
	case len(values) > 1 && name != "input" && name != "file":
		return errors.New("it takes one value, so put that in quotes")
	}
	for _, value := range values {
		if err := read(value); err != nil {
			return err
		}
	}
	return nil
}

func (c *converter) options() map[string]func(string) error {
	class := func(field *string, known ...string) func(string) error {
		return func(value string) (err error) { *field, err = knownClass(value, known...); return err }
	}
	return map[string]func(string) error{
		"input":          eachInList(c.addInput),
		"output":         func(value string) (err error) { c.spec.Output.URI, err = uri(value); return err },
		"mapper":         func(value string) (err error) { c.spec.Mapper, err = step(value, "IdentityMapper"); return err },
		"combiner":       c.setCombiner,
		"reducer":        c.setReducer,
		"numReduceTasks": setOnce(&c.reducers),
		"files":          eachInList(c.addFile),
		"file":           c.addFile,
		"cacheFile":      c.addFile,
		"cmdenv":         assignment(c.addEnv),
		"D":              assignment(c.addProperty),
		"jobconf":        assignment(c.addProperty),
		"partitioner":    class(&c.partitioner, "HashPartitioner", "KeyFieldBasedPartitioner"),
		"inputformat":    class(&c.inputClass, "TextInputFormat", "KeyValueTextInputFormat"),
		"outputformat":   class(new(string), "TextOutputFormat"),

		// These are our own, for what a cluster needs and Hadoop's line does not say.
		"name":     setOnce(&c.name),
		"image":    setOnce(&c.spec.Image),
		"endpoint": setOnce(&c.spec.Storage.Endpoint),
		"region":   setOnce(&c.spec.Storage.Region),
		"secret":   setOnce(&c.spec.Storage.SecretName),
	}
}

// listItem matches up to a comma that is not within a glob's braces.
var listItem = regexp.MustCompile(`(\{[^}]*\}|[^,])+`)

func eachInList(read func(string) error) func(string) error {
	return func(list string) (err error) {
		for _, item := range listItem.FindAllString(list, -1) {
			err = errors.Join(err, read(item))
		}
		return err
	}
}

func assignment(add func(name, value string)) func(string) error {
	return func(text string) error {
		name, value, found := strings.Cut(text, "=")
		if !found {
			return errors.New("it needs the form NAME=VALUE")
		}
		add(name, value)
		return nil
	}
}

func (c *converter) addEnv(name, value string) { c.spec.Env = append(c.spec.Env, envVar{name, value}) }

func (c *converter) addInput(location string) error {
	converted, err := uri(location)
	c.spec.Inputs = append(c.spec.Inputs, job.Input{URI: converted})
	return err
}

func uri(location string) (string, error) {
	scheme, rest, hasScheme := strings.Cut(location, "://")
	switch {
	case !hasScheme:
		return location, nil
	case scheme == "file":
		return rest, nil
	case scheme == "s3" || scheme == "s3a" || scheme == "s3n":
		return "s3://" + rest, nil
	}
	return "", fmt.Errorf("%s:// cannot be read: copy the data to S3, or to this machine", scheme)
}

func (c *converter) addFile(location string) error {
	location, alias, _ := strings.Cut(location, "#")
	source, err := uri(location)
	if err != nil {
		return err
	}
	file := job.File{Name: cmp.Or(alias, path.Base(source)), URI: source}
	if !strings.HasPrefix(source, "s3://") {
		info, err := os.Stat(source)
		if err != nil {
			return err
		}
		if info.Size() <= int64(inlineBytes-c.inlined) || info.IsDir() {
			content, err := os.ReadFile(source)
			if err != nil {
				return err
			}
			if isText(content) {
				file.URI, file.Content = "", string(content)
				c.inlined += len(content)
			}
		}
	}
	c.spec.Files = append(c.spec.Files, file)
	return nil
}

func isText(content []byte) bool {
	return len(content) > 0 && utf8.Valid(content) &&
		!bytes.ContainsFunc(content, func(r rune) bool { return !unicode.IsPrint(r) && !strings.ContainsRune("\t\n\r", r) })
}

func (c *converter) setReducer(value string) (err error) {
	switch value {
	case "NONE":
		c.reducers = "0"
	case "aggregate":
		c.spec.Reducer.Builtin = value
	default:
		c.spec.Reducer.Step, err = step(value, "IdentityReducer")
	}
	return err
}

func (c *converter) setCombiner(value string) (err error) {
	if value == "aggregate" {
		c.spec.Combiner.Builtin = value
		return nil
	}
	c.spec.Combiner, err = step(value)
	return err
}

var (
	javaClass = regexp.MustCompile(`^([a-z]\w*\.){2,}[A-Z][\w$]*$`)
	// word cuts a command as Hadoop does, which knows quotes but no backslash.
	word = regexp.MustCompile(`'([^']*)'|"([^"]*)"|([^ '"]+)`)
)

// step reads a command, or a Java class that does the same as the built-in identity.
func step(value string, identityClasses ...string) (job.Step, error) {
	if javaClass.MatchString(value) {
		_, err := knownClass(value, identityClasses...)
		return job.Step{Builtin: "identity"}, err
	}
	var command []string
	for _, match := range word.FindAllStringSubmatch(value, -1) {
		if arg := match[1] + match[2] + match[3]; arg != "" {
			command = append(command, arg)
		}
	}
	if len(command) == 0 || strings.TrimSpace(word.ReplaceAllString(value, "")) != "" {
		return job.Step{}, errors.New("the command is empty or has an open quote")
	}
	return job.Step{Command: command}, nil
}

// knownClass returns the short name of one of Hadoop's own classes.
func knownClass(class string, known ...string) (string, error) {
	short := class[strings.LastIndex(class, ".")+1:]
	if !slices.Contains(known, short) || short != class && !strings.HasPrefix(class, "org.apache.hadoop.") {
		return "", errors.New("this Java class cannot be carried over")
	}
	return short, nil
}

func number(text string) (int32, error) {
	n, err := strconv.ParseInt(strings.TrimSpace(text), 10, 32)
	if err != nil {
		return 0, errors.New("it needs a whole number")
	}
	return int32(n), nil
}

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

func objectName(title string) string {
	name := notInName.ReplaceAllString(strings.ToLower(title), "-")
	return cmp.Or(strings.Trim(name[:min(len(name), 63)], "-"), "streaming")
}
