package spec

import (
	"bytes"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/loeve-fda/loeve/api"
)

// analysisFile is one file of api/analyses. Nodes keep the order in which it was written.
type analysisFile struct {
	name        string
	Group       string    `yaml:"group"`
	Summary     string    `yaml:"summary"`
	Description string    `yaml:"description"`
	Example     yaml.Node `yaml:"example"`
	Inputs      yaml.Node `yaml:"inputs"`  // role: description
	Params      yaml.Node `yaml:"params"`  // a schema
	Result      yaml.Node `yaml:"result"`  // a schema
	Schemas     yaml.Node `yaml:"schemas"` // named schemas that this or other files refer to
}

// title returns the name of one of an analysis's schemas, such as DynamicFpcaParams.
func title(analysis, part string) string {
	var title strings.Builder
	for word := range strings.SplitSeq(analysis, "_") {
		title.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	return title.String() + part
}

// YAML returns the whole description as one document.
func YAML() ([]byte, error) {
	root, _, err := bundle()
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err = encoder.Encode(root)
	return text.Bytes(), err
}

func bundle() (*yaml.Node, []*analysisFile, error) {
	var document yaml.Node
	if err := readYAML("openapi.yaml", &document); err != nil {
		return nil, nil, err
	}
	root := document.Content[0]
	paths, err := fs.Glob(api.Files, "analyses/*.yaml")
	files := make([]*analysisFile, len(paths))
	for i, p := range paths {
		files[i] = &analysisFile{name: strings.TrimSuffix(path.Base(p), ".yaml")}
		if err := readYAML(p, files[i]); err != nil {
			return nil, nil, err
		}
		files[i].addTo(member(root, "components", "schemas"))
	}
	return root, files, err
}

func readYAML(name string, target any) error {
	text, err := api.Files.ReadFile(name)
	if err != nil {
		return err
	}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(target); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// addTo adds the analysis's schemas, and makes its request and result branches of the general ones.
func (f *analysisFile) addTo(schemas *yaml.Node) {
	roles := mapping()
	for i := 0; i < len(f.Inputs.Content); i += 2 {
		put(roles, f.Inputs.Content[i].Value, mapping("description", f.Inputs.Content[i+1], "allOf", sequence(ref("Input"))))
	}
	fields := mapping(
		"analysis", mapping("type", "string", "enum", sequence(scalar(f.name))),
		"inputs", ref(title(f.name, "Inputs")),
		"params", ref(title(f.name, "Params")),
		"include", ref("Include"),
		"model", ref("Model"),
	)
	put(schemas,
		title(f.name, "Request"), mapping("type", "object", "description", f.Summary+"\n\n"+f.Description, "additionalProperties", false,
			"required", sequence(scalar("analysis")), "properties", fields, "example", &f.Example),
		title(f.name, "Inputs"), mapping("type", "object", "additionalProperties", false, "properties", roles),
		title(f.name, "Params"), &f.Params,
		title(f.name, "Result"), &f.Result,
	)
	schemas.Content = append(schemas.Content, f.Schemas.Content...)
	put(member(&f.Result, "properties"), "omitted", ref("Omitted"))

	request, result := member(schemas, "JobRequest"), member(schemas, "Result")
	push(member(request, "oneOf"), ref(title(f.name, "Request")))
	put(member(request, "discriminator", "mapping"), f.name, schemaPath+title(f.name, "Request"))
	push(member(result, "anyOf"), ref(title(f.name, "Result")))
}
