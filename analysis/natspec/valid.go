package natspec

import (
	"slices"
	"strings"

	"solnotice/analysis/syntax"
)

// ValidTags returns the standard tags that a release accepts on a declaration.
// It returns nil where solc does not look at the doc's tags, so that anything compiles.
func ValidTags(decl *syntax.Decl, v Version) []string {
	tags := append(make([]string, 0, 6), TagNotice, TagDev)
	addIf := func(valid bool, names ...string) {
		if valid {
			tags = append(tags, names...)
		}
	}
	switch decl.Kind {
	case syntax.Contract, syntax.Interface, syntax.Library:
		return append(tags, TagTitle, TagAuthor)
	case syntax.Constructor:
		addIf(v < ConstructorNotices, TagReturn)
		return append(tags, TagParam, TagAuthor)
	case syntax.Error:
		return append(tags, TagParam)
	case syntax.Function, syntax.Fallback, syntax.Receive, syntax.Modifier, syntax.Event:
		tags = append(tags, TagParam)
		returnRefused := decl.Kind == syntax.Modifier && v >= NoReturnOnModifiers || decl.Kind == syntax.Event && v >= NoReturnOnEvents
		addIf(!returnRefused, TagReturn)
		addIf(decl.Kind != syntax.Event && v >= InheritdocTag, TagInheritdoc)
		addIf(v < StrictTags, TagAuthor)
		return tags
	case syntax.Variable:
		public := decl.Visibility == "public"
		switch {
		case v < VariableNotices:
			return nil
		case decl.Parent == nil:
			return []string{TagDev}
		case !public && v >= StrictTags && v < PrivateVariableNotices:
			tags = []string{TagDev}
		}
		addIf(public, TagReturn)
		addIf(v >= InheritdocTag, TagInheritdoc)
		addIf(v < StrictTags, TagTitle, TagAuthor)
		return tags
	}
	return nil
}

// IsCustom reports whether a tag name is a well-formed `custom:NAME`.
func IsCustom(name string) bool {
	rest, ok := strings.CutPrefix(name, "custom:")
	return ok && rest != "" && rest[0] != '-' && strings.Trim(rest, "abcdefghijklmnopqrstuvwxyz-") == ""
}

// IsTag reports whether some release accepts a tag name on some declaration.
func IsTag(name string) bool {
	standard := []string{TagNotice, TagDev, TagParam, TagReturn, TagInheritdoc, TagAuthor, TagTitle}
	return slices.Contains(standard, name) || IsCustom(name)
}
