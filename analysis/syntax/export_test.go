package syntax

// ParseByGrammar is Parse with every head read by tree-sitter.
func ParseByGrammar(path, text string) (*File, error) { return parse(path, text, true) }
