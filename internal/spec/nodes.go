package spec

import (
	"fmt"

	"go.yaml.in/yaml/v3"
)

// These build and read YAML nodes, which unlike maps keep their order.

const schemaPath = "#/components/schemas/"

func scalar(value any) *yaml.Node {
	if node, ok := value.(*yaml.Node); ok {
		return node
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: fmt.Sprint(value)}
}

func sequence(items ...*yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.SequenceNode, Content: items}
}

// mapping makes a mapping of alternating keys and values.
func mapping(pairs ...any) *yaml.Node {
	node := &yaml.Node{Kind: yaml.MappingNode}
	put(node, pairs...)
	return node
}

func ref(schema string) *yaml.Node { return mapping("$ref", schemaPath+schema) }

func put(node *yaml.Node, pairs ...any) {
	for _, item := range pairs {
		push(node, scalar(item))
	}
}

func push(node, item *yaml.Node) { node.Style, node.Content = 0, append(node.Content, item) }

// member follows a path of keys, and returns an empty node if it leads nowhere.
func member(node *yaml.Node, path ...string) *yaml.Node {
	if len(path) == 0 {
		return node
	}
	for i := 0; i < len(node.Content); i += 2 {
		if node.Content[i].Value == path[0] {
			return member(node.Content[i+1], path[1:]...)
		}
	}
	return &yaml.Node{}
}

func keys(node *yaml.Node) []string {
	var names []string
	for i := 0; i < len(node.Content); i += 2 {
		names = append(names, node.Content[i].Value)
	}
	return names
}
