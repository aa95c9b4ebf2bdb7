package program

import (
	"slices"
	"strings"

	"solnotice/analysis/natspec"
	"solnotice/analysis/syntax"
)

// Docs is everything that documents a declaration, once inheritance has filled in what its own doc leaves out.
type Docs struct {
	Own     *natspec.Doc // nil when it has none
	Base    *syntax.Decl // the declaration that it inherits from, automatically or by @inheritdoc; may be nil
	Tags    []Tag        // its own, then the inherited ones
	Unknown bool         // it may inherit more from a base that is missing
}

// Tag is a tag and the declaration that it was written on. Its spans are in that declaration's file.
type Tag struct {
	natspec.Tag
	From *syntax.Decl
}

// Notice is what userdoc says about a declaration.
type Notice struct {
	Text    string       // empty when userdoc has no notice
	From    *syntax.Decl // where the text was written; nil when there is none
	Unknown bool         // there is no text, but a base that is missing might supply it
}

// Doc returns the doc comment that solc attaches to a declaration, or nil.
func (p *Program) Doc(decl *syntax.Decl) *natspec.Doc {
	if len(decl.Leading) == 0 {
		return nil
	}
	return p.ownDocs.get(decl, func() *natspec.Doc { return natspec.Of(decl, p.Version(decl.File)) })
}

// Notice returns a declaration's notice, its own or inherited.
func (p *Program) Notice(decl *syntax.Decl) Notice {
	if natspec.OnlyDev(decl) || len(decl.Leading) == 0 && !overridable(decl) {
		return Notice{}
	}
	return p.notices.get(decl, func() Notice {
		own := p.Doc(decl)
		if text := own.Notice(); text != "" {
			return Notice{Text: text, From: decl}
		}
		if len(own.Find(natspec.TagNotice)) > 0 {
			return Notice{} // an empty notice blocks inheritance, so a missing base makes no difference
		}
		base, unknown := p.docBase(decl, own)
		if base == nil {
			return Notice{Unknown: unknown}
		}
		return p.Notice(base)
	})
}

// Find returns the tags of one name. They were all written on the same declaration.
func (d Docs) Find(name string) []Tag {
	var found []Tag
	for _, tag := range d.Tags {
		if tag.Name == name {
			found = append(found, tag)
		}
	}
	return found
}

// Docs returns a declaration's own and inherited tags.
func (p *Program) Docs(decl *syntax.Decl) Docs {
	return p.docs.get(decl, func() Docs {
		docs := Docs{Own: p.Doc(decl)}
		has := map[string]bool{natspec.TagInheritdoc: true}
		if docs.Own != nil {
			for _, tag := range docs.Own.Tags {
				docs.Tags = append(docs.Tags, Tag{tag, decl})
				has[tag.Name] = true
			}
		}
		docs.Base, docs.Unknown = p.docBase(decl, docs.Own)
		if docs.Base == nil {
			return docs
		}
		inherited := p.Docs(docs.Base)
		docs.Unknown = inherited.Unknown
		for _, tag := range inherited.Tags {
			if !has[tag.Name] && !strings.HasPrefix(tag.Name, "custom") {
				docs.Tags = append(docs.Tags, tag)
			}
		}
		return docs
	})
}

// docBase returns the declaration whose tags decl inherits, or whether a missing base leaves that open.
func (p *Program) docBase(decl *syntax.Decl, own *natspec.Doc) (base *syntax.Decl, unknown bool) {
	version := p.Version(decl.File)
	if version < natspec.AutomaticInheritance || decl.Parent == nil || !overridable(decl) {
		return nil, false
	}
	if tags := own.Find(natspec.TagInheritdoc); len(tags) == 1 && version >= natspec.InheritdocTag {
		base, status := p.Inheritdoc(decl, tags[0].Text)
		return base, status == InheritdocUnknown
	}
	if !own.Empty() || len(decl.Overrides) > 1 {
		return nil, false
	}
	bases := p.Overridden(decl)
	if len(bases) == 0 {
		return nil, p.mayOverrideMissing(decl)
	}
	sameName := func(a, b syntax.Param) bool { return a.Name == b.Name }
	if len(bases) == 1 && (decl.Kind == syntax.Variable || slices.EqualFunc(decl.Params, bases[0].Params, sameName)) {
		return bases[0], false
	}
	return nil, false
}

// mayOverrideMissing reports whether decl might override something that cannot be found or matched.
// The keyword is optional for an interface's functions, so its absence settles the matter only where no
// missing base is named like an interface, or the contract shows that its author writes the keyword.
func (p *Program) mayOverrideMissing(decl *syntax.Decl) bool {
	c := p.contract(decl.Parent)
	if c.gap == nil {
		return decl.Override && slices.ContainsFunc(p.order(c)[1:], func(base *contract) bool { return p.mayMatch(base, decl) })
	}
	return decl.Override || c.missingInterface && !c.writesOverride &&
		decl.Parent.Kind == syntax.Contract && p.Version(decl.File) >= natspec.OptionalOverride
}

// InheritdocStatus says whether `@inheritdoc NAME` compiles on a declaration.
type InheritdocStatus uint8

// The outcomes of resolving an @inheritdoc.
const (
	InheritdocValid         InheritdocStatus = iota
	InheritdocUnknown                        // it depends on a file or a base that is missing
	InheritdocNotInScope                     // nothing here has that name
	InheritdocNotContract                    // the name means something else
	InheritdocNotOverridden                  // the contract declares nothing that this overrides
)

// Inheritdoc returns the declaration that `@inheritdoc name` on decl would copy from. The name must be exact.
func (p *Program) Inheritdoc(decl *syntax.Decl, name string) (*syntax.Decl, InheritdocStatus) {
	if name == "" || strings.ContainsAny(name, " \t") {
		return nil, InheritdocNotInScope
	}
	incomplete := decl.Parent != nil && p.contract(decl.Parent).gap != nil
	b := p.resolve(decl.File, decl.Parent, name)
	switch {
	case !b.found() && (b.missing != nil || incomplete):
		return nil, InheritdocUnknown
	case !b.found():
		return nil, InheritdocNotInScope
	case !isContract(b.decl):
		return nil, InheritdocNotContract
	}
	if base := p.OverriddenIn(decl, b.decl); base != nil {
		return base, InheritdocValid
	}
	// It may be an ancestor by way of a missing base, or use the same type by another name.
	other := p.contract(b.decl)
	if b.decl != decl.Parent && (incomplete && p.declaredIn(other, decl) != nil || p.mayMatch(other, decl)) {
		return nil, InheritdocUnknown
	}
	return nil, InheritdocNotOverridden
}
