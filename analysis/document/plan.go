package document

import (
	"fmt"

	"solnotice/analysis/edit"
	"solnotice/analysis/natspec"
	"solnotice/analysis/rules"
	"solnotice/analysis/syntax"
	"solnotice/analysis/workspace"
)

// Plan documents many declarations at once, so that one run leaves none without a notice. It is not safe for
// concurrent use.
type Plan struct {
	// Needs lists the drafts that the plan calls for, in the order of the findings.
	Needs []Need

	*author
	targets   []*syntax.Decl
	isTarget  map[*syntax.Decl]bool
	isPlanned map[*syntax.File]bool // it holds a target
	bodies    map[*syntax.Decl]*syntax.Decl
	planned   map[*syntax.Decl][]*syntax.Decl // the implementations in those files; filled on first need
}

// Need is one draft that a plan calls for.
type Need struct {
	Body    *syntax.Decl   // what to draft from; it may be in a file that the plan does not change
	Targets []*syntax.Decl // what the draft documents, bases first: it is written on the first
}

// Result holds the edits of a plan, against the text of its snapshot.
type Result struct {
	Edits     map[*syntax.File][]edit.Edit
	Drafted   int // notices written
	Inherited int // @inheritdoc tags written in place of a notice
	Problems  []error
}

// NewPlan plans to resolve the missing-notice findings among some findings. It changes only their files, and
// never a dependency.
func NewPlan(s *workspace.Snapshot, findings []rules.Finding) *Plan {
	p := &Plan{
		author: newAuthor(s), isTarget: map[*syntax.Decl]bool{}, isPlanned: map[*syntax.File]bool{},
		bodies: map[*syntax.Decl]*syntax.Decl{},
	}
	for _, finding := range findings {
		if finding.Rule == rules.MissingNotice && !p.isTarget[finding.Decl] && p.p.IsOwn(finding.File) {
			p.isTarget[finding.Decl], p.isPlanned[finding.File] = true, true
			p.targets = append(p.targets, finding.Decl)
		}
	}
	// What needs a draft does not depend on the wording, so any text shows it.
	trial := p.resolve(func(*syntax.Decl) string { return "Draft." }, false, nil)
	index := map[*syntax.Decl]int{}
	for _, target := range trial.order {
		body := trial.notices[target].body
		if body == nil || body != p.bodyFor(target) {
			continue
		}
		if _, listed := index[body]; !listed {
			index[body] = len(p.Needs)
			p.Needs = append(p.Needs, Need{Body: body})
		}
		p.Needs[index[body]].Targets = append(p.Needs[index[body]].Targets, target)
	}
	return p
}

// Bodies returns the Body of each Need.
func (p *Plan) Bodies() []*syntax.Decl {
	bodies := make([]*syntax.Decl, len(p.Needs))
	for i, need := range p.Needs {
		bodies[i] = need.Body
	}
	return bodies
}

// Edits returns the edits that add @inheritdoc where it serves, and write the given drafts, keyed by Need.Body.
// A Need with no text is skipped. With unreviewed set, every draft that is written gets the draft marker.
func (p *Plan) Edits(texts map[*syntax.Decl]string, unreviewed bool) Result {
	held := map[*syntax.Decl]bool{}
	for {
		r := p.resolve(func(body *syntax.Decl) string { return texts[body] }, unreviewed, held)
		before := len(held)
		// An override that still waits for its own draft would pick up the wrong notice, and no longer be reported.
		// An @inheritdoc above it can wait too. A draft that somebody accepted cannot.
		for _, target := range r.misled {
			if n := r.notices[target]; n.cause != n.from {
				held[n.cause] = true
			} else {
				r.report(target, fmt.Errorf("it now inherits the notice of %s, which may not be true of it", n.from.Parent.Name))
			}
		}
		if len(held) == before {
			return r.Result
		}
	}
}

// resolution works out the notice of each target, bases before overrides, for one set of drafts.
type resolution struct {
	Result
	unreviewed bool
	held       map[*syntax.Decl]bool // targets that get no @inheritdoc yet
	plan       *Plan
	draftOf    func(body *syntax.Decl) string
	notices    map[*syntax.Decl]notice
	order      []*syntax.Decl // the targets, as they were settled
	misled     []*syntax.Decl // targets left with an inherited notice that does not hold for them
	lines      map[*syntax.File]*syntax.Lines
}

func (p *Plan) resolve(draftOf func(*syntax.Decl) string, unreviewed bool, held map[*syntax.Decl]bool) *resolution {
	r := &resolution{
		Result:     Result{Edits: map[*syntax.File][]edit.Edit{}},
		unreviewed: unreviewed,
		held:       held,
		plan:       p,
		draftOf:    draftOf,
		notices:    map[*syntax.Decl]notice{},
		lines:      map[*syntax.File]*syntax.Lines{},
	}
	for _, target := range p.targets {
		r.noticeOf(target)
	}
	return r
}

// noticeOf returns the notice that any declaration ends up with.
func (r *resolution) noticeOf(decl *syntax.Decl) notice {
	if n, settled := r.notices[decl]; settled {
		return n
	}
	n := r.plan.writtenNotice(decl)
	if docs := r.plan.p.Docs(decl); n.from == nil && docs.Base != nil && len(docs.Own.Find(natspec.TagNotice)) == 0 {
		n = r.noticeOf(docs.Base)
	}
	if r.plan.isTarget[decl] {
		n = r.settle(decl, n)
		r.order = append(r.order, decl)
	}
	r.notices[decl] = n
	return n
}

// settle gives a target the first of these that holds: what it inherits anyway, @inheritdoc, a draft.
func (r *resolution) settle(target *syntax.Decl, inherited notice) notice {
	p := r.plan
	if inherited.from != nil && r.holds(inherited, target) {
		return inherited
	}
	if base, ok := p.chooseBase(target, r.noticeOf, r.holds); ok && !r.held[target] {
		if e, err := p.inherit(target, base); err == nil {
			r.Edits[target.File] = append(r.Edits[target.File], e)
			r.Inherited++
			base.notice.cause = target
			return base.notice
		}
	}
	if text := r.draftFor(target); text != "" {
		e, err := p.notice(target, edit.Change{Notice: text, Unreviewed: r.unreviewed})
		if err == nil {
			r.Edits[target.File] = append(r.Edits[target.File], e)
			r.Drafted++
			return notice{text: text, from: target, body: p.bodyFor(target), cause: target}
		}
		r.report(target, err)
	}
	if inherited.cause != nil {
		r.misled = append(r.misled, target)
	}
	return inherited
}

func (r *resolution) draftFor(target *syntax.Decl) string {
	body := r.plan.bodyFor(target)
	text := r.draftOf(body)
	if _, err := edit.CleanNotice(text); err != nil {
		return text // rewording could hide the fault, which is reported when the text is written
	}
	return r.plan.carry(text, body, target)
}

// holds reports whether a target may take a notice from a base. A new draft describes one body and no other.
func (r *resolution) holds(n notice, target *syntax.Decl) bool {
	if n.body == nil {
		return r.plan.staysTrue(n, target)
	}
	return n.body == r.plan.bodyFor(target) && n.text == r.draftFor(target)
}

func (r *resolution) report(decl *syntax.Decl, problem error) {
	if r.lines[decl.File] == nil {
		r.lines[decl.File] = syntax.NewLines(decl.File.Text)
	}
	line, _ := r.lines[decl.File].Position(decl.NameSpan.Start)
	r.Problems = append(r.Problems, fmt.Errorf("%s:%d: %s: %w", decl.File.Path, line, decl.Name, problem))
}
