package main

import (
	"fmt"
	"slices"
	"strings"
)

// workload is one computation, as each contender is asked for it. In its texts
// $IN stands for the input's folder.
type workload struct {
	name, input string
	// spec holds the fields of Evenfold's job, but for the output.
	spec string
	// query is DuckDB's form.
	query string
	// ordered says that the order of the output's lines is part of the result.
	ordered bool
	// headline says that Spark and Hadoop know the workload by its name.
	headline bool
	// sdk says that the job runs in the program ./sdk.
	sdk bool
	// baseline is the spec of the plain built-in job that computes the same.
	baseline string
	// pipeline is a shell command that prints the same.
	pipeline string
}

const (
	textInput  = "inputs: [{uri: '$IN'}]\n"
	countWords = textInput + "mapper: {builtin: words}\nreducer: {builtin: sum}"
	sumValues  = textInput + "reducer: {builtin: sum}"

	awkMapper  = `{ for (i = 1; i <= NF; i++) print $i "\t1" }`
	awkReducer = `$1 "" != word { if (NR > 1) print word "\t" n; word = $1 ""; n = 0 } { n += $2 } END { if (NR) print word "\t" n }`
)

var (
	countQuery = "SELECT w, count(*) FROM (SELECT unnest(string_split(l, ' ')) w FROM " + table("", "l:'text'") + ") GROUP BY w"
	sortQuery  = "SELECT l FROM " + table("", "l:'text'") + " ORDER BY l"
	sumQuery   = "SELECT k, sum(v) FROM " + table("", "k:'text', v:'bigint'") + " GROUP BY k"
)

func table(folder, columns string) string {
	return fmt.Sprintf(`read_csv('$IN%s/*', header=false, delim='\t', quote='', escape='', auto_detect=false, columns={%s})`, folder, columns)
}

var workloads = []workload{
	{name: "wordcount", input: "words", spec: countWords, query: countQuery, headline: true},
	{name: "sort", input: "lines", spec: textInput, query: sortQuery, ordered: true, headline: true},
	{name: "sum", input: "numbers", spec: sumValues, query: sumQuery, headline: true},
	{
		name: "join", input: "facts-and-dims", headline: true,
		spec:  "inputs: [{uri: '$IN/facts'}, {uri: '$IN/dims'}]\nreducer: {builtin: join}",
		query: "SELECT k, f, d FROM " + table("/facts", "k:'text', f:'text'") + " facts JOIN " + table("/dims", "k:'text', d:'text'") + " dims USING (k)",
	},
	{
		name: "csv", input: "orders",
		spec: "inputs: [{uri: '$IN', format: CSV}]\nmapper: {builtin: fields, args: {key: country, value: amount}}\nreducer: {builtin: sum}",
		query: `SELECT country, sum(amount) FROM read_csv('$IN/*', header=true, quote='"', escape='"', auto_detect=false, ` +
			`columns={id:'bigint', date:'text', customer:'text', note:'text', country:'text', amount:'decimal(18,2)'}) GROUP BY country`,
	},
	{
		name: "jsonl", input: "requests",
		spec:  "inputs: [{uri: '$IN', format: JSONLines}]\nmapper: {builtin: fields, args: {key: url, value: bytes}}\nreducer: {builtin: sum}",
		query: "SELECT url, sum(bytes) FROM read_ndjson('$IN/*', columns={url:'text', bytes:'bigint'}) GROUP BY url",
	},
	{name: "gzip", input: "words-gzip", spec: countWords, query: countQuery},
	{name: "urls", input: "urls", spec: sumValues, query: sumQuery},
	{name: "prose", input: "prose", spec: countWords, query: countQuery},
	{name: "sorted", input: "lines-sorted", spec: textInput, query: sortQuery, ordered: true},
	{name: "tiny-records", input: "lines-tiny", spec: textInput, query: sortQuery, ordered: true},
	{
		name: "huge-records", input: "lines-huge", spec: textInput, ordered: true,
		query: strings.Replace(sortQuery, "header=", "max_line_size=9000000, header=", 1),
	},
	{name: "small-files", input: "words-small-files", spec: countWords, query: countQuery},
	{name: "reducers", input: "lines", spec: textInput + "reducers: 1000", query: sortQuery, ordered: true, baseline: textInput},
	{
		name: "secondary-sort", input: "events", ordered: true,
		spec:  textInput + "key: {fields: 2, groupFields: 1, order: '-k1,1 -k2,2nr'}",
		query: "SELECT * FROM " + table("", "u:'text', t:'bigint', e:'text'") + " ORDER BY u, t DESC",
	},
	{
		name: "sdk", input: "words", query: countQuery, sdk: true, baseline: countWords,
		spec: textInput + "mapper: {function: words}\nreducer: {builtin: sum}",
	},
	{
		name: "sdk-combiner", input: "words", query: countQuery, sdk: true, baseline: countWords,
		spec: textInput + "mapper: {function: words}\ncombiner: {function: add}\nreducer: {function: add}",
	},
	{
		name: "streaming-cat", input: "pairs", baseline: textInput,
		query: "SELECT * FROM " + table("", "k:'text', v:'text'") + " ORDER BY k",
		spec:  textInput + "mapper: {command: [cat]}\nreducer: {command: [cat]}\nreducers: $SLOTS",
	},
	{
		name: "streaming-awk", input: "words",
		spec:     textInput + fmt.Sprintf("mapper: {command: [awk, '%s']}\nreducer: {command: [awk, '%s']}\nreducers: $SLOTS", awkMapper, awkReducer),
		query:    countQuery,
		pipeline: fmt.Sprintf("cat '$IN'/* | awk '%s' | sort -S 1G | awk '%s'", awkMapper, awkReducer),
	},
	{name: "tiny-job", input: "words-tiny", spec: countWords, query: countQuery},
}

// selectWorkloads takes names, and the groups headline, others and all.
func selectWorkloads(names []string) (selected []workload, _ error) {
	for _, name := range names {
		matches := slices.DeleteFunc(slices.Clone(workloads), func(w workload) bool {
			return name != w.name && name != "all" && name != map[bool]string{true: "headline", false: "others"}[w.headline]
		})
		if len(matches) == 0 {
			return nil, fmt.Errorf("there is no workload %s: choose from %s", name, workloadNames())
		}
		selected = append(selected, matches...)
	}
	return selected, nil
}

func workloadNames() string {
	names := []string{"headline", "others", "all"}
	for _, w := range workloads {
		names = append(names, w.name)
	}
	return strings.Join(names, ", ")
}

func manifestText(name, spec string) string {
	return fmt.Sprintf("apiVersion: evenfold.dev/v1alpha1\nkind: MapReduceJob\nmetadata: {name: %s}\nspec:\n  %s\n", name, strings.ReplaceAll(spec, "\n", "\n  "))
}
