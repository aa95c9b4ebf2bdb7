package retrieval

import (
	"context"
	"strings"

	"solnotice/analysis/edit"
	"solnotice/analysis/program"
	"solnotice/analysis/project"
	"solnotice/analysis/rules"
	"solnotice/analysis/syntax"
	"solnotice/analysis/workspace"
	"solnotice/internal/lazy"
)

// maxSummary is in bytes. A longer first sentence is no notice to learn from.
const maxSummary = 300

// Gather lists the documented functions at and below absolute paths, and in all that those import.
// fallback gives a sentence for a function that has no notice. Files that cannot be read are left to `check`.
func Gather(ctx context.Context, snapshot *workspace.Snapshot, paths []string, fallback func(*program.Program, *syntax.Decl) (string, bool)) ([]Entry, error) {
	p := snapshot.Program
	var files []*syntax.File
	seen := map[*syntax.File]bool{}
	add := func(file *syntax.File, err error) {
		if err == nil && !seen[file] && snapshot.Finder.RoleOf(file.Path) != project.Excluded {
			files, seen[file] = append(files, file), true
		}
	}
	// A path may be a buffer that has never been saved, which a search of the disk misses.
	for _, path := range append(snapshot.Finder.Discover(paths).Files, paths...) {
		add(p.File(path))
	}
	var entries []Entry
	for i := 0; i < len(files); i++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for j := range files[i].Imports {
			add(p.Imported(files[i], j))
		}
		for decl := range files[i].All() {
			if entry, ok := entryOf(p, decl, fallback); ok {
				entries = append(entries, entry)
			}
		}
	}
	return entries, nil
}

// entryOf takes only what a person wrote or accepted.
func entryOf(p *program.Program, decl *syntax.Decl, fallback func(*program.Program, *syntax.Decl) (string, bool)) (Entry, bool) {
	if decl.Kind != syntax.Function || decl.Broken {
		return Entry{}, false
	}
	notice := p.Notice(decl)
	if notice.From == nil {
		notice.Text, _ = fallback(p, decl)
		notice.From = decl
	}
	_, unreviewed := edit.FindMarker(notice.From)
	summary, _ := FirstSentence(notice.Text)
	usable := !unreviewed && !rules.IsPlaceholder(notice.Text) && strings.Contains(summary, " ") && len(summary) <= maxSummary &&
		len(notice.From.Params) == len(decl.Params)
	return Entry{Function{p, decl}, summary + ".", notice.From}, usable
}

var (
	sentenceEnd  = lazy.Pattern(`[.!?]+( [^a-z]|$)`)
	abbreviation = lazy.Pattern(`\b(e\.g|i\.e|vs|incl)$`)
)

// FirstSentence returns the first sentence of a text on one line, without its full stop, and whether it had one.
func FirstSentence(text string) (sentence string, ended bool) {
	text = strings.Join(strings.Fields(text), " ")
	for _, end := range sentenceEnd().FindAllStringIndex(text, -1) {
		if !abbreviation().MatchString(text[max(0, end[0]-len(" incl")):end[0]]) {
			return text[:end[0]], true
		}
	}
	return text, false
}
