package format

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/evenfold/evenfold/internal/job"
)

func jsonOf(paths ...string) reading {
	return reading{input: job.Input{Format: job.JSONLines}, selection: Selection{Names: paths, Keys: min(1, len(paths))}}
}

func TestJSONPaths(t *testing.T) {
	const line = `{"k": "key", "n": -1.50e3, "user": {"tags": ["a", {"b": true}], "none": null}, "a.b": 1, "\u0073": "x\t\u00e9\ud83d\ude00\\\""}`
	for path, want := range map[string]string{
		"n": "-1.50e3", "$.n": "-1.50e3", ".n": "-1.50e3",
		"user.tags[0]": "a", "user.tags.1.b": "true", "user.tags": `["a", {"b": true}]`,
		"user.none": "", "missing": "", "n.deeper": "", "user.tags[2]": "",
		`a\.b`: "1",
		"s":    `x\té😀\\"`,
	} {
		jsonOf("k", path).expect(t, files{"/a": line}, "key\t"+want)
	}
}

func TestJSONLines(t *testing.T) {
	const text = utf8Mark + "{\"k\":1,\"v\":2}\r\n\r\n  \n{\"k\":null}\n"
	jsonOf("k", "v").expectAtEverySplit(t, text, "1\t2", "\t")
	jsonOf().expectAtEverySplit(t, text, `{"k":1,"v":2}`, `{"k":null}`)
	for line, cause := range map[string]string{
		"{\n\"k\": 1\n}":            "one whole value a line",
		`{"k": 1},`:                 "from column 9",
		`{'k': 1}`:                  "from column 2",
		`{"v": 1}`:                  `path "k" is not in`,
		"{\"k\": \"\xe9\"}":         "encoding",
		strings.Repeat("[", 20_000): "nested over 10000 deep",
	} {
		jsonOf("k").expectFault(t, files{"/a": line}, cause)
	}
}

// FuzzJSON compares the parser with encoding/json.
// It parses an earlier line first, since the parser remembers names.
func FuzzJSON(f *testing.F) {
	for _, seed := range []string{`{"a":{"b":"x\n\ud800\u0041"},"c":[1,-0.5e+3,null,true]}`, `{"a":{"b":1},"a":{}}`, `[01]`, `"\u12"`, `{"a":{"b":[{}]}} `} {
		f.Add([]byte(seed), []byte(seed))
		f.Add([]byte(`{"c":{"b":2},"\u0061" : {"b":"y"}}`), []byte(seed))
	}
	f.Fuzz(func(t *testing.T, earlier, line []byte) {
		selection := Selection{Names: []string{"a.b"}}
		p, _ := newJSONParser(selection.Names)
		_ = p.parse(earlier)
		if err := p.parse(line); (err == nil) != json.Valid(line) {
			t.Fatalf("parse(%q) = %v", line, err)
		} else if err != nil || !utf8.Valid(line) {
			return
		}
		// Whatever is not of the type asked for stays empty.
		var outer, inner map[string]json.RawMessage
		_ = json.Unmarshal(line, &outer)
		_ = json.Unmarshal(outer["a"], &inner)
		want := string(inner["b"])
		if strings.HasPrefix(want, `"`) || want == "null" {
			want = ""
			_ = json.Unmarshal(inner["b"], &want)
		}
		got, err := p.appendRecord(nil, line, selection)
		if err != nil || string(AppendUnescaped(nil, got)) != want {
			t.Fatalf("a.b of %q = %q, %v, want %q", line, got, err, want)
		}
	})
}
