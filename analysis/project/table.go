package project

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"

	"solnotice/analysis/safefile"
)

// table is a decoded TOML, JSON or YAML table of another tool's settings, which that tool validates.
type table map[string]any

func (t table) table(key string) table {
	switch inner := t[key].(type) {
	case map[string]any:
		return inner
	case table:
		return inner
	}
	return nil
}

func (t table) text(key string) string {
	text, _ := t[key].(string)
	return text
}

// list reads a list of strings, or one string.
func (t table) list(key string) []string {
	if text, ok := t[key].(string); ok {
		return []string{text}
	}
	items, _ := t[key].([]any)
	var texts []string
	for _, item := range items {
		if text, ok := item.(string); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

// integer reads a number, also one in quotes. It is 0 if the key is missing.
func (t table) integer(key string) (int, error) {
	if t[key] == nil {
		return 0, nil
	}
	n, err := strconv.ParseFloat(fmt.Sprint(t[key]), 64)
	if err != nil || math.IsNaN(n) {
		return 0, fmt.Errorf("%s is not a number", key)
	}
	return int(min(max(n, 0), math.MaxInt32)), nil
}

// merged lays over on top of base. Lists are replaced, or with extend put after the base's.
func merged(base, over table, extend bool) table {
	result := table{}
	maps.Copy(result, base)
	for key, value := range over {
		baseList, _ := base[key].([]any)
		if list, ok := value.([]any); ok && extend {
			value = slices.Concat(baseList, list)
		} else if inner := over.table(key); inner != nil {
			value = merged(base.table(key), inner, extend)
		}
		result[key] = value
	}
	return result
}

// readJSON returns nil for a file that cannot be read.
func readJSON(path string) (settings table) {
	text, _ := safefile.ReadSettings(path)
	_ = json.Unmarshal([]byte(text), &settings)
	return settings
}

func parseYAML(text string) (table, error) {
	var settings map[string]any
	if yaml.Unmarshal([]byte(text), &settings) != nil {
		return nil, errNoSettings // the library's message is about the YAML that JSON or JavaScript was taken for
	}
	return settings, nil
}
