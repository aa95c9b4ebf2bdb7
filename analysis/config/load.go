package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"solnotice/analysis/safefile"
)

// The widths that make sense, wherever they are configured.
const (
	MinLineLength, MaxLineLength = 20, 100_000
	MinTabWidth, MaxTabWidth     = 1, 16
)

// Load reads a settings file. An error names the file and the key or line at fault.
func Load(path string) (Config, error) {
	// A map, because decoding into a struct would accept keys in any case, and then we always would have to.
	table, err := ReadTOML(path)
	if err != nil {
		return Config{}, err
	}
	c := Config{Path: path, Rules: map[string]Severity{}}
	rules := fields{}
	for _, name := range ruleNames {
		rules[name] = severity(c.Rules, name)
	}
	err = fields{
		"include":     globs(&c.Include),
		"exclude":     globs(&c.Exclude),
		"line-length": integer(&c.LineLength, MinLineLength, MaxLineLength),
		"tab-width":   integer(&c.TabWidth, MinTabWidth, MaxTabWidth),
		"rules":       rules.decode,
		"scope": fields{
			"constructors": boolean(&c.Scope.Constructors),
			"variables":    boolean(&c.Scope.Variables),
			"events":       boolean(&c.Scope.Events),
			"errors":       boolean(&c.Scope.Errors),
		}.decode,
	}.decode("", table)
	if err != nil {
		return Config{}, fmt.Errorf("%s: %w", path, err)
	}
	return c, nil
}

// ReadTOML reads any TOML file. A syntax error names the file, line and column.
func ReadTOML(path string) (map[string]any, error) {
	text, err := safefile.ReadSettings(path)
	if err != nil {
		return nil, err
	}
	table := map[string]any{}
	if err := toml.Unmarshal([]byte(text), &table); err != nil {
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, column := syntax.Position()
			path = fmt.Sprintf("%s:%d:%d", path, line, column)
		}
		return nil, fmt.Errorf("%s: %s", path, strings.TrimPrefix(err.Error(), "toml: "))
	}
	return table, nil
}

// A decoder checks and stores the value of a dotted key.
type decoder func(key string, value any) error

// fields are the keys of one table.
type fields map[string]decoder

func (f fields) decode(key string, value any) error {
	table, ok := value.(map[string]any)
	if !ok {
		return fmt.Errorf("%s must be a table: write [%s] above its keys", key, key)
	}
	for _, name := range slices.Sorted(maps.Keys(table)) {
		dotted := strings.TrimPrefix(key+"."+name, ".")
		decode, ok := f[name]
		if !ok {
			where := "the keys before any table are"
			if key != "" {
				where = "the keys of [" + key + "] are"
			}
			return fmt.Errorf("unknown key %q; %s %s", dotted, where, strings.Join(slices.Sorted(maps.Keys(f)), ", "))
		}
		if err := decode(dotted, table[name]); err != nil {
			return err
		}
	}
	return nil
}

func boolean(into *bool) decoder {
	return func(key string, value any) error {
		b, ok := value.(bool)
		if !ok {
			return fmt.Errorf("%s must be true or false, without quotes", key)
		}
		*into = b
		return nil
	}
}

func integer(into *int, least, most int64) decoder {
	return func(key string, value any) error {
		n, ok := value.(int64)
		if !ok || n < least || n > most {
			return fmt.Errorf("%s must be a whole number from %d to %d, without quotes", key, least, most)
		}
		*into = int(n)
		return nil
	}
}

func severity(into map[string]Severity, rule string) decoder {
	return func(key string, value any) error {
		text, _ := value.(string)
		if !slices.Contains([]Severity{Off, Info, Warning, Error}, Severity(text)) {
			return fmt.Errorf("%s must be %q, %q, %q or %q, not %q", key, Off, Info, Warning, Error, fmt.Sprint(value))
		}
		into[rule] = Severity(text)
		return nil
	}
}

func globs(into *Globs) decoder {
	return func(key string, value any) error {
		notList := fmt.Errorf(`%s must be a list of patterns, such as ["src/mocks"]`, key)
		list, ok := value.([]any)
		if !ok {
			return notList
		}
		for _, item := range list {
			pattern, ok := item.(string)
			if !ok {
				return notList
			}
			if err := ValidateGlob(pattern); err != nil {
				return fmt.Errorf("the pattern %q in %s %w", pattern, key, err)
			}
			*into = append(*into, pattern)
		}
		return nil
	}
}
