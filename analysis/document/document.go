// Package document decides how a missing notice is supplied: by inheritance or by a draft, from which body, and on
// which declaration. It is handed the drafts as text and knows no model.
package document

import (
	"fmt"
	"slices"
	"strings"

	"solnotice/analysis/edit"
	"solnotice/analysis/program"
	"solnotice/analysis/rules"
	"solnotice/analysis/syntax"
	"solnotice/analysis/workspace"
)

// Inherit returns the fix that gives a declaration a base's notice with @inheritdoc, if that compiles and stays true.
func Inherit(s *workspace.Snapshot, decl *syntax.Decl) (edit.Fix, bool) {
	base, e, ok := newAuthor(s).inheritWritten(decl)
	if !ok {
		return edit.Fix{}, false
	}
	return edit.Fix{Title: "Inherit the notice of " + base.name, Edits: []edit.Edit{e}, Safe: true}, true
}

// BaseNotice returns the notice that Inherit's fix would bring, and the name of the base.
func BaseNotice(s *workspace.Snapshot, decl *syntax.Decl) (text, base string, ok bool) {
	chosen, _, ok := newAuthor(s).inheritWritten(decl)
	return chosen.notice.text, chosen.name, ok
}

// Notice returns the fix that gives a declaration a notice and keeps the docs that it inherits. The words of a
// placeholder notice move to an ordinary comment.
func Notice(s *workspace.Snapshot, decl *syntax.Decl, text string, unreviewed bool) (edit.Fix, error) {
	e, err := newAuthor(s).notice(decl, edit.Change{Notice: text, Unreviewed: unreviewed})
	if err != nil {
		return edit.Fix{}, err
	}
	return edit.Fix{Title: "Add notice: " + text, Edits: []edit.Edit{e}}, nil
}

// ReplaceDraft returns the fix that puts reviewed text in place of a marked draft and removes the marker.
func ReplaceDraft(s *workspace.Snapshot, decl *syntax.Decl, text string) (edit.Fix, error) {
	if _, marked := edit.FindMarker(decl); !marked {
		return edit.Fix{}, fmt.Errorf("the notice of %s is not marked as a draft", decl.Name)
	}
	e, err := newAuthor(s).notice(decl, edit.Change{Notice: text, Discard: true})
	if err != nil {
		return edit.Fix{}, err
	}
	return edit.Fix{Title: "Replace the draft: " + text, Edits: append(edit.Accept(decl).Edits, e)}, nil
}

// Fixes returns the fixes of a finding, best first, with those that need this package. It leaves out Inherit's.
func Fixes(s *workspace.Snapshot, finding rules.Finding) []edit.Fix {
	if finding.Rule != rules.UnknownReference {
		return finding.Fixes
	}
	decl, inherited := finding.Decl, s.Program.Notice(finding.Decl)
	if inherited.From == nil || inherited.From == decl {
		return finding.Fixes
	}
	text := newAuthor(s).carry(strings.Join(strings.Fields(inherited.Text), " "), inherited.From, decl)
	fix, err := Notice(s, decl, text, false)
	if err != nil {
		return finding.Fixes
	}
	fix.Title = "Repeat the notice with the parameter names here: " + text
	return append(slices.Clone(finding.Fixes), fix)
}

// author writes the docs of single declarations, and remembers what it has learnt of their files.
type author struct {
	snapshot *workspace.Snapshot
	p        *program.Program
	writers  map[*syntax.File]*edit.Writer
	reverts  map[*syntax.Decl]bool
	builtBy  map[*syntax.File]compilers // by the first importer of a project
}

func newAuthor(s *workspace.Snapshot) *author {
	return &author{s, s.Program, map[*syntax.File]*edit.Writer{}, map[*syntax.Decl]bool{}, map[*syntax.File]compilers{}}
}

func (a *author) write(decl *syntax.Decl, change edit.Change) (edit.Edit, error) {
	file := decl.File
	if a.writers[file] == nil {
		a.writers[file] = edit.NewWriter(file, a.p.Versions(file), a.snapshot.Style(file.Path))
	}
	return a.writers[file].Write(decl, change)
}

// notice writes a notice. Any tag ends automatic inheritance, so what came that way is asked for by name or copied.
func (a *author) notice(decl *syntax.Decl, change edit.Change) (edit.Edit, error) {
	if tags := a.automaticTags(decl); len(tags) > 0 {
		if name, ok := a.inheritdocName(decl, a.p.Docs(decl).Base); ok {
			change.Inheritdoc = name
		} else {
			change.Tags = a.spellOut(decl, tags)
		}
	}
	if _, err := edit.CleanNotice(change.Notice); err != nil {
		return edit.Edit{}, err
	}
	return a.write(decl, change)
}

// inheritWritten finds a notice that a base has now, and the edit that inherits it.
func (a *author) inheritWritten(decl *syntax.Decl) (namedBase, edit.Edit, bool) {
	if a.p.Notice(decl).Text == "" {
		if base, ok := a.chooseBase(decl, a.writtenNotice, a.staysTrue); ok {
			if e, err := a.inherit(decl, base); err == nil {
				return base, e, true
			}
		}
	}
	return namedBase{}, edit.Edit{}, false
}

// inherit writes @inheritdoc. When it names a further base, the tags that came from the nearest one are copied.
func (a *author) inherit(decl *syntax.Decl, base namedBase) (edit.Edit, error) {
	change := edit.Change{Inheritdoc: base.name}
	if base.decl != a.p.Docs(decl).Base {
		change.Tags = a.spellOut(decl, a.tagsNotIn(base.decl, a.automaticTags(decl)))
	}
	return a.write(decl, change)
}
