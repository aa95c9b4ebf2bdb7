package facts

import (
	"slices"
	"strings"

	"solnotice/analysis/program"
	"solnotice/analysis/syntax"
	"solnotice/internal/lazy"
)

// Past these, a function's certain facts are dropped unchecked.
const (
	maxHeirs          = 2000
	maxDifferingHeirs = 32 // each of which takes a walk
)

// agreeWithHeirs drops the certain facts that fail in a contract which would inherit the function's notice.
func (w *walker) agreeWithHeirs() {
	p, fn, facts := w.program, w.subject, w.facts
	certain := func() bool { return len(facts.Guards) > 0 || facts.AlwaysReverts }
	if !certain() || !w.overridable() {
		return
	}
	heirs, few := w.differingHeirs()
	if !few {
		facts.Guards, facts.AlwaysReverts = nil, false
	}
	for _, heir := range heirs {
		if !certain() {
			return
		}
		version := p.VersionIn(heir, fn)
		there := walk(p, version, heir).facts
		facts.AlwaysReverts = facts.AlwaysReverts && (there.AlwaysReverts || version != fn)
		facts.Guards = slices.DeleteFunc(facts.Guards, func(g Guard) bool {
			return !there.AlwaysReverts && !slices.Contains(there.Guards, g)
		})
	}
}

// differingHeirs returns those that would show the function's notice, and may run other code for it.
func (w *walker) differingHeirs() (differing []*syntax.Decl, few bool) {
	p, fn := w.program, w.subject
	heirs := p.Heirs(fn.Parent)
	if len(heirs) > maxHeirs {
		return nil, false
	}
	for _, heir := range heirs {
		if !w.mayDifferIn(heir) {
			continue
		}
		if version := p.VersionIn(heir, fn); version == fn || p.Doc(version).Notice() == "" {
			if differing = append(differing, heir); len(differing) > maxDifferingHeirs {
				return nil, false
			}
		}
	}
	return differing, true
}

// overridable reports whether an heir could replace anything that the walk has run. If not, none need be looked for.
func (w *walker) overridable() bool {
	if w.subject.Parent == nil {
		return false
	}
	for name := range w.dispatched {
		if members := w.program.Members(w.subject.Parent, name); len(members) > maxOverloads || slices.ContainsFunc(members, w.isVirtual) {
			return true
		}
	}
	return w.usedSuper
}

func (w *walker) isVirtual(member *syntax.Decl) bool {
	return member.Virtual || w.program.Versions(member.File)[0] < explicitVirtual
}

// mayDifferIn reports whether an heir may replace the function, or something that the walk has called.
func (w *walker) mayDifferIn(heir *syntax.Decl) bool {
	for name := range w.dispatched {
		if !slices.Equal(w.program.Members(heir, name), w.program.Members(w.subject.Parent, name)) {
			return true
		}
	}
	return w.program.Gap(heir) != nil || w.usedSuper
}

var (
	certainSentence = lazy.Pattern(`Only [^.]+ can call this\.|The contract must (not )?be paused\.`)
	restriction     = lazy.Pattern(`(?i)\b(only|must|restricted|requires?|unless|(un)?paused)\b|\bonly[A-Z]`)
)

// GuardsCarryOver reports whether what a notice written on base says about who may call, and when, also holds for an
// override. A sentence such as Sentences gives must be proved there. Other words of restriction cannot be, so they
// hold unless the override drops a guard that base has.
func GuardsCarryOver(p *program.Program, notice string, base, override *syntax.Decl) bool {
	notice = strings.Join(strings.Fields(notice), " ")
	if override.Kind == syntax.Function && override.Body.Empty() || !restriction().MatchString(notice) {
		return true
	}
	there := Of(p, override)
	if there.AlwaysReverts {
		return true
	}
	for _, sentence := range certainSentence().FindAllString(notice, -1) {
		if !slices.ContainsFunc(there.Guards, func(g Guard) bool { return sentence == g.callerSentence() || sentence == g.pauseSentence() }) {
			return false
		}
	}
	here := walk(p, base, base.Parent).facts
	return here.AlwaysReverts || !slices.ContainsFunc(here.Guards, func(g Guard) bool {
		return g.callerSentence()+g.pauseSentence() != "" && !slices.Contains(there.Guards, g)
	})
}
