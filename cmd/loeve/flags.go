package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/spf13/pflag"

	"github.com/loeve-fda/loeve/client"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/spec"
)

// flags is a command's flags, in sections for its help.
type flags struct {
	all      *pflag.FlagSet
	help     string
	sections []*pflag.FlagSet
	fields   []string // the flags that go to the server as they are, by their names there

	server string
	json   bool
}

func newFlags(help string) *flags {
	f := &flags{all: newSet(""), help: help}
	f.all.Usage = func() {}
	return f
}

// newSet returns flags that may be spelt with hyphens or, as in the API, with underscores.
func newSet(title string) *pflag.FlagSet {
	set := pflag.NewFlagSet(title, pflag.ContinueOnError)
	set.SortFlags = false
	set.SetOutput(io.Discard)
	set.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName { return pflag.NormalizedName(flagName(name)) })
	return set
}

func flagName(field string) string { return strings.ReplaceAll(field, "_", "-") }

func (f *flags) section(title string) *pflag.FlagSet {
	f.sections = append(f.sections, newSet(title))
	return f.sections[len(f.sections)-1]
}

// general adds the flags that every command has.
func (f *flags) general(withoutServer string) *pflag.FlagSet {
	set := f.section("General")
	set.StringVar(&f.server, "server", os.Getenv("LOEVE_SERVER"), "The server's `URL`, or LOEVE_SERVER. Without it, "+withoutServer+".")
	set.BoolVar(&f.json, "json", false, "Print JSON, for a pipe.")
	return set
}

// field adds a flag whose text goes to the server. The first of two with one name wins.
func (f *flags) field(set *pflag.FlagSet, name, placeholder, help string) *pflag.Flag {
	for _, section := range f.sections {
		if section.Lookup(name) != nil {
			return &pflag.Flag{}
		}
	}
	f.fields = append(f.fields, name)
	return set.VarPF(&text{placeholder: placeholder}, name, "", strings.ReplaceAll(help, "`", ""))
}

// readingOptions adds the options of an upload: for all files, and with a role's prefix for its own.
func (f *flags) readingOptions(title string, roles ...string) {
	set := f.section(title)
	for _, option := range spec.Load().ReadingOptions() {
		f.field(set, option.Name, placeholder(option.Schema.Value), option.Description)
		for _, role := range roles {
			f.field(set, role+"."+option.Name, "", "").Hidden = true
		}
	}
}

// parse returns the arguments that are not flags, and the fields that were given.
func (f *flags) parse(args []string) (rest []string, fields url.Values, err error) {
	for _, section := range f.sections {
		f.all.AddFlagSet(section)
	}
	err = f.all.Parse(args)
	if errors.Is(err, pflag.ErrHelp) {
		fmt.Println(f.help)
		for _, section := range f.sections {
			if section.HasAvailableFlags() {
				fmt.Printf("\n%s\n%s", section.Name(), section.FlagUsagesWrapped(lineWidth()))
			}
		}
		return nil, nil, err
	}
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var known []string
		f.all.VisitAll(func(flag *pflag.Flag) { known = append(known, "--"+flag.Name) })
		return nil, nil, fault.Unknown("", "flag", "--"+unknown.GetSpecifiedName(), known)
	}
	if err != nil {
		return nil, nil, wrong("%v", err)
	}
	fields = url.Values{}
	for _, name := range f.fields {
		if flag := f.all.Lookup(name); flag.Changed {
			fields.Set(name, flag.Value.String())
		}
	}
	return f.all.Args(), fields, nil
}

// text is a flag's value, unread. Its type is the word that the help shows.
type text struct{ value, placeholder string }

func (t *text) String() string         { return t.value }
func (t *text) Type() string           { return t.placeholder }
func (t *text) Set(value string) error { t.value = value; return nil }

func placeholder(schema *openapi3.Schema) string {
	schema = spec.Unwrap(schema)
	words := map[string]string{"integer": "N", "number": "X", "array": "LIST", "object": "JSON", "boolean": "bool"}
	if word, known := words[strings.Join(schema.Type.Slice(), "")]; known {
		return word
	}
	return "VALUE"
}

// openFile opens a file to upload, or for "-" standard input. It stays open until the process ends.
func openFile(path string) (client.File, error) {
	file := os.Stdin
	if path != "-" {
		var err error
		if file, err = os.Open(path); err != nil {
			return client.File{}, wrong("%v", err)
		}
	}
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		return client.File{Name: filepath.Base(path), Content: file, Size: info.Size()}, nil
	}
	content, err := io.ReadAll(file) // a pipe cannot be read again for a retry
	if err != nil {
		return client.File{}, wrong("%v", err)
	}
	name := filepath.Base(path)
	if bytes.HasPrefix(bytes.TrimSpace(content), []byte("{")) {
		name += ".json"
	}
	return client.File{Name: name, Content: bytes.NewReader(content), Size: int64(len(content))}, nil
}
