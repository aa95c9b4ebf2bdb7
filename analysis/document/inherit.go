package document

import (
	"strings"

	"solnotice/analysis/facts"
	"solnotice/analysis/natspec"
	"solnotice/analysis/rules"
	"solnotice/analysis/syntax"
)

// notice is a notice that a declaration has, or will have once a plan is applied. The zero value is none.
type notice struct {
	text  string
	from  *syntax.Decl // where it is written
	body  *syntax.Decl // what the plan drafts it from; nil when it is written already
	cause *syntax.Decl // the nearest declaration whose planned edit brings it here
}

func (a *author) writtenNotice(decl *syntax.Decl) notice {
	written := a.p.Notice(decl)
	return notice{text: written.Text, from: written.From}
}

// namedBase is an overridden declaration, with the name by which @inheritdoc reaches it.
type namedBase struct {
	decl   *syntax.Decl
	name   string
	notice notice
}

// chooseBase finds the nearest base whose notice holds for decl. Where that base cannot be named, one further up will
// do if it has the same notice.
func (a *author) chooseBase(decl *syntax.Decl, noticeOf func(*syntax.Decl) notice, holds func(notice, *syntax.Decl) bool) (namedBase, bool) {
	if own := a.p.Doc(decl); len(own.Find(natspec.TagInheritdoc)) > 0 || len(a.p.Overridden(decl)) == 0 {
		return namedBase{}, false
	}
	var nearest *syntax.Decl
	for _, base := range a.ancestors(decl) {
		n := noticeOf(base)
		if n.from == nil || nearest != nil && n.from != nearest || !holds(n, decl) {
			continue
		}
		nearest = n.from
		if name, ok := a.inheritdocName(decl, base); ok {
			return namedBase{base, name, n}, true
		}
	}
	return namedBase{}, false
}

// ancestors returns everything that decl overrides, directly or not, most derived first.
func (a *author) ancestors(decl *syntax.Decl) []*syntax.Decl {
	byContract := map[*syntax.Decl]*syntax.Decl{}
	for queue := []*syntax.Decl{decl}; len(queue) > 0; queue = queue[1:] {
		for _, base := range a.p.Overridden(queue[0]) {
			if byContract[base.Parent] == nil {
				byContract[base.Parent] = base
				queue = append(queue, base)
			}
		}
	}
	if len(byContract) == 0 {
		return nil
	}
	var found []*syntax.Decl
	order, _ := a.p.Linearize(decl.Parent)
	for _, contract := range order {
		if base := byContract[contract]; base != nil && base != decl {
			found = append(found, base)
		}
	}
	return found
}

// staysTrue reports whether a notice that is written on a base also describes decl.
func (a *author) staysTrue(n notice, decl *syntax.Decl) bool {
	return !rules.IsPlaceholder(strings.TrimSpace(n.text)) &&
		!namesRenamedParam(n.text, n.from, decl) && a.alwaysReverts(decl) == a.alwaysReverts(n.from) &&
		facts.GuardsCarryOver(a.p, n.text, n.from, decl)
}

func (a *author) alwaysReverts(decl *syntax.Decl) bool {
	if decl.Body.Empty() {
		return false
	}
	if _, known := a.reverts[decl]; !known {
		a.reverts[decl] = facts.Of(a.p, decl).AlwaysReverts
	}
	return a.reverts[decl]
}

// inheritdocName returns a name with which @inheritdoc on decl reaches base, in every compiler that may build it.
func (a *author) inheritdocName(decl, base *syntax.Decl) (string, bool) {
	oldest := min(a.oldestCompiler(decl.File), a.p.Version(base.File))
	if oldest < natspec.InheritdocTag || a.returnTagsCrash(decl, base, oldest) {
		return "", false
	}
	var names []string
	for _, listed := range decl.Parent.Bases {
		names = append(names, listed.Name)
	}
	names = append(append(names, decl.Overrides...), base.Parent.Name)
	for _, imported := range decl.File.Imports {
		for _, symbol := range imported.Symbols {
			names = append(names, symbol.Alias)
		}
		if imported.Alias != "" {
			names = append(names, imported.Alias+"."+base.Parent.Name)
		}
	}
	for _, name := range names {
		if a.p.Lookup(decl.File, decl.Parent, name) != base.Parent {
			continue
		}
		if reached, _ := a.p.Inheritdoc(decl, name); reached == base {
			return name, true
		}
	}
	return "", false
}
