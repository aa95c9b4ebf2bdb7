package calls

import (
	"slices"
	"strings"

	"solnotice/analysis/program"
	"solnotice/analysis/render/abi"
	"solnotice/analysis/syntax"
)

// candidate is a declaration that a callee may stand for.
type candidate struct {
	decl     *syntax.Decl
	offered  fit  // whether it is surely on offer here
	attached bool // by `using`, so that the receiver is its first argument
	shadowed bool // a base that is missing may override it
}

// offer is all that a callee may stand for.
type offer struct {
	candidates []candidate
	partial    bool // there may be others, as in a file that is missing
	receiver   typ
}

func (o *offer) add(c candidate) {
	if !slices.ContainsFunc(o.candidates, func(other candidate) bool { return other.decl == c.decl }) {
		o.candidates = append(o.candidates, c)
	}
}

// resolve chooses the callee. Code that compiles has exactly one candidate that takes the arguments: so that is the
// one which surely does, or else the only one which may.
func (s *scope) resolve(site site) (Call, bool) {
	offer := s.offerFor(site)
	if len(offer.candidates) == 0 {
		return Call{}, false
	}
	types := map[*syntax.Node]typ{}
	for _, argument := range site.arguments {
		if argument.Kind == "named_argument" {
			argument = argument.Last()
		}
		types[argument] = s.typeOf(argument)
	}
	byFit := map[fit][]Call{}
	for _, c := range offer.candidates {
		params := program.Params(c.decl)
		var given []*syntax.Node
		if c.attached {
			given = site.callee.Children[:1:1]
			types[given[0]] = offer.receiver
		}
		args, ok := inOrder(append(given, site.arguments...), params)
		if !ok {
			continue
		}
		overall := c.offered
		for i, param := range params {
			overall = min(overall, s.converts(types[args[i]], s.declared(c.decl, param.Type)))
			if param.Location == "storage" || param.Location == "calldata" {
				overall = min(overall, maybe) // where an argument lies is not tracked
			}
		}
		call := Call{Callee: c.decl, Name: site.name, Args: args, Value: site.value}
		if c.shadowed {
			call.Callee = nil
		}
		byFit[overall] = append(byFit[overall], call)
	}
	chosen := byFit[yes]
	if len(chosen) == 0 && !offer.partial {
		chosen = byFit[maybe]
	}
	if len(chosen) != 1 || chosen[0].Callee == nil {
		return Call{}, false
	}
	return chosen[0], true
}

// inOrder lines arguments up with parameters, if they agree in number and names.
func inOrder(arguments []*syntax.Node, params []syntax.Param) ([]*syntax.Node, bool) {
	if len(arguments) != len(params) {
		return nil, false
	}
	named := map[string]*syntax.Node{}
	for _, argument := range arguments {
		if argument.Kind == "named_argument" {
			named[argument.Children[0].Text] = argument.Last()
		}
	}
	ordered := slices.Clone(arguments)
	for i, argument := range arguments {
		if argument.Kind == "named_argument" {
			ordered[i] = named[params[i].Name]
		}
	}
	return ordered, !slices.Contains(ordered, nil)
}

func (s *scope) offerFor(site site) (o offer) {
	callee, name := site.callee, site.name.Text
	if callee.Kind == "new" {
		if created := s.named(callee.Last()); created != nil {
			for _, member := range created.Members {
				if member.Kind == syntax.Constructor {
					o.add(candidate{decl: member, offered: yes})
				}
			}
		}
		return o
	}
	var owner *syntax.Decl
	switch {
	case callee.Kind == "member":
		owner = s.named(callee.Children[0])
	case callee.Kind == "path" && len(callee.Children) > 1:
		owner = s.named(&syntax.Node{Kind: "path", Children: callee.Children[:len(callee.Children)-1]})
	default:
		owner = s.decl.Parent
	}
	switch decl := s.named(callee); {
	case decl != nil && decl.Parent == nil:
		s.offerTopLevel(&o, decl)
	case decl != nil:
		s.offerMembers(&o, owner, name, isCallable)
	case callee.Kind != "member":
	case callee.Children[0].Text == "super" && s.isBuiltin(callee.Children[0]):
		s.offerInherited(&o, name)
	default:
		s.offerOn(&o, s.typeOf(callee.Children[0]), name)
	}
	return o
}

func isCallable(decl *syntax.Decl) bool {
	return decl.Kind == syntax.Function || decl.Kind == syntax.Event || decl.Kind == syntax.Error
}

// offerTopLevel offers a free function, event or error, and its overloads. Imports may bring in more.
func (s *scope) offerTopLevel(o *offer, decl *syntax.Decl) {
	o.partial = o.partial || decl.Kind != syntax.Error && len(s.decl.File.Imports) > 0
	for _, other := range decl.File.Decls {
		if other.Name == decl.Name && isCallable(other) {
			o.add(candidate{decl: other, offered: yes})
		}
	}
}

func (s *scope) offerMembers(o *offer, contract *syntax.Decl, name string, keep func(*syntax.Decl) bool) {
	if contract == nil {
		return
	}
	incomplete := s.program.Gap(contract) != nil
	o.partial = o.partial || incomplete
	for _, member := range s.program.Members(contract, name) {
		if keep(member) {
			o.add(candidate{decl: member, offered: yes, shadowed: incomplete && member.Parent != contract && s.mayBeOverridden(member)})
		}
	}
}

func (s *scope) mayBeOverridden(decl *syntax.Decl) bool {
	const explicitVirtual = 6_000
	return decl.Kind == syntax.Function && (decl.Virtual || decl.Body.Empty() || s.program.Versions(decl.File)[0] < explicitVirtual)
}

// offerInherited offers what `super.name` runs when the enclosing contract is the one deployed.
func (s *scope) offerInherited(o *offer, name string) {
	if s.decl.Parent == nil {
		return
	}
	order, complete := s.program.Linearize(s.decl.Parent)
	if !complete {
		return
	}
	seen := map[string]bool{}
	for _, base := range order[1:] {
		for _, member := range base.Members {
			if member.Name != name || member.Kind != syntax.Function || member.Body.Empty() || member.Visibility == "private" {
				continue
			}
			if signature := s.program.Signature(member); !seen[signature] {
				seen[signature] = true
				o.add(candidate{decl: member, offered: yes})
			}
		}
	}
}

// offerOn offers a value's external functions, and those that `using` attaches to it.
func (s *scope) offerOn(o *offer, receiver typ, name string) {
	o.receiver = receiver
	switch {
	case receiver.shape == unknown || receiver.shape == numberLiteral || receiver.shape == stringLiteral:
		return
	case receiver.isContract():
		s.offerMembers(o, receiver.decl, name, (*syntax.Decl).IsPublic)
	}
	o.partial = o.partial || s.hasOwnMember(receiver, name)
	for _, using := range s.directives(receiver) {
		applies := same(receiver, s.declared(using, using.Type))
		if using.Type == nil {
			applies = yes
		}
		if applies != no {
			s.offerAttached(o, using, name, applies)
		}
	}
}

// hasOwnMember reports whether the language, or a struct's field, gives a value a callable member of that name.
func (s *scope) hasOwnMember(t typ, name string) bool {
	switch {
	case t.shape == array || t.is(abi.Bytes):
		return name == "push" || name == "pop"
	case t.is(abi.Address), t.isContract() && s.program.Version(s.decl.File) < strictTypes && len(s.program.Members(t.decl, name)) == 0:
		return slices.Contains([]string{"transfer", "send", "call", "delegatecall", "staticcall", "callcode"}, name)
	}
	return t.shape == declared && slices.ContainsFunc(t.decl.Params, func(field syntax.Param) bool { return field.Name == name })
}

func (s *scope) offerAttached(o *offer, using *syntax.Decl, name string, applies fit) {
	var functions []*syntax.Decl
	if using.Name != "" {
		library := s.program.Lookup(using.File, using.Parent, using.Name)
		o.partial = o.partial || library == nil
		functions = slices.Clone(s.program.Members(library, name))
	}
	for _, path := range using.Attached {
		if path == name || strings.HasSuffix(path, "."+name) {
			functions = append(functions, s.program.Lookup(using.File, using.Parent, path))
		}
	}
	for _, function := range functions {
		if function == nil {
			o.partial = true
		} else if function.Kind == syntax.Function && (function.Visibility != "private" || function.Parent == s.decl.Parent) {
			o.add(candidate{decl: function, offered: applies, attached: true})
		}
	}
}

// directives returns the `using` directives in force for a type.
func (s *scope) directives(t typ) (directives []*syntax.Decl) {
	collect := func(decls []*syntax.Decl, onlyGlobal bool) {
		for _, decl := range decls {
			if decl.Kind == syntax.Using && (decl.Global || !onlyGlobal) {
				directives = append(directives, decl)
			}
		}
	}
	if contract := s.decl.Parent; contract != nil {
		order, _ := s.program.Linearize(contract)
		if s.oldest >= usingStaysHome {
			order = order[:1]
		}
		for _, owner := range order {
			collect(owner.Members, false)
		}
	}
	collect(s.decl.File.Decls, false)
	if t.shape == declared {
		collect(t.decl.File.Decls, true)
	}
	return directives
}
