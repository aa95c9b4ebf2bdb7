package document

import (
	"slices"
	"strings"

	"solnotice/analysis/edit"
	"solnotice/analysis/natspec"
	"solnotice/analysis/program"
	"solnotice/analysis/syntax"
)

// automaticTags returns the devdoc tags that a declaration inherits only because it has none of its own.
func (a *author) automaticTags(decl *syntax.Decl) []program.Tag {
	docs := a.p.Docs(decl)
	if !docs.Own.Empty() {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(docs.Tags), func(tag program.Tag) bool { return tag.Name == natspec.TagNotice })
}

// tagsNotIn leaves out the tags that @inheritdoc would bring from base.
func (a *author) tagsNotIn(base *syntax.Decl, tags []program.Tag) []program.Tag {
	origins := map[string]*syntax.Decl{}
	for _, tag := range a.p.Docs(base).Tags {
		origins[tag.Name] = tag.From
	}
	return slices.DeleteFunc(tags, func(tag program.Tag) bool { return origins[tag.Name] == tag.From })
}

// spellOut returns inherited tags as they must be written on decl to compile there.
func (a *author) spellOut(decl *syntax.Decl, tags []program.Tag) []edit.Tag {
	valid := natspec.ValidTags(decl, a.p.Version(decl.File))
	returns, _ := a.p.Returns(decl)
	var written []edit.Tag
	nthReturn := 0
	for _, tag := range tags {
		copied := edit.Tag{Name: tag.Name, Text: strings.TrimSpace(tag.Text)}
		switch tag.Name {
		case natspec.TagParam:
			if copied.Subject = paramName(tag, decl); copied.Subject == "" {
				continue
			}
		case natspec.TagReturn:
			if name := nameAt(tag.From.Returns, nthReturn); name != "" {
				copied.Text = strings.TrimSpace(strings.TrimPrefix(copied.Text, name))
			}
			copied.Subject = nameAt(returns, nthReturn)
			nthReturn++
		}
		if slices.Contains(valid, tag.Name) {
			written = append(written, copied)
		}
	}
	return written
}

// paramName returns a name under which solc accepts an inherited @param on decl, or "".
func paramName(tag program.Tag, decl *syntax.Decl) string {
	named := func(param syntax.Param) bool { return param.Name == tag.Param }
	if slices.ContainsFunc(decl.Params, named) || slices.ContainsFunc(decl.Returns, named) {
		return tag.Param
	}
	return counterparts(tag.From, decl)[tag.Param]
}
