// Package scla describes the surroundings of a function to a language model, as SCLA does: its contract, the state
// that it touches, its identifiers and their roles, its call tree, and the code of what it calls.
package scla

import (
	"slices"
	"strings"

	"solnotice/analysis/facts"
	"solnotice/analysis/program"
	"solnotice/analysis/syntax"
)

// Context is the surroundings of one function.
type Context struct {
	program *program.Program
	fn      *syntax.Decl
	facts   *facts.Facts
	graph   []*node
}

// Of gathers the context of a function, given its facts.
func Of(p *program.Program, fn *syntax.Decl, f *facts.Facts) *Context {
	return &Context{p, fn, f, callGraph(p, fn, f)}
}

type section struct {
	title string
	lines []string
}

// Text fits the context into about budget tokens. What is nearest to the function comes first, and lines are whole.
func (c *Context) Text(budget int) string {
	var sections []section
	if c.fn.Parent != nil {
		sections = append(sections, section{"Contract: ", []string{c.fn.Parent.Name}})
	}
	sections = append(sections, section{"State variables:\n", c.state()}, section{"Identifiers:\n", c.identifiers()})
	if len(c.graph[0].calls) > 0 {
		var bodies []string
		for _, n := range c.graph[1:] {
			bodies = append(bodies, Code(n.decl, budget/3))
		}
		sections = append(sections, section{"Call tree:\n", tree(c.graph[0])}, section{"Inner functions and modifiers:\n", bodies})
	}
	var text strings.Builder
	for i, s := range sections {
		// No list may crowd out those after it.
		limit := budget * bytesPerToken
		if i < len(sections)-1 {
			limit = text.Len() + (limit-text.Len())/2
		}
		for _, line := range s.lines {
			if line = s.title + line + "\n"; text.Len()+len(line) > limit {
				break
			}
			text.WriteString(line)
			s.title = ""
		}
	}
	return text.String()
}

var changes = map[facts.Change]string{
	facts.Assigned: "set", facts.Increased: "increased", facts.Decreased: "decreased", facts.Toggled: "toggled",
	facts.Pushed: "appended to", facts.Popped: "shortened", facts.Deleted: "deleted",
}

// state lists the written variables, then those that are only read.
func (c *Context) state() []string {
	var uses labels
	for _, write := range c.facts.Writes {
		uses.add(write.Variable, changes[write.Change])
	}
	for _, name := range c.facts.Reads {
		if uses.of[name] == nil {
			uses.add(name, "read")
		}
	}
	return uses.lines(func(name string) string {
		// A private variable is visible only where it is used.
		for _, n := range c.graph {
			if v := c.program.Lookup(n.decl.File, n.decl.Parent, name); v != nil && v.Kind == syntax.Variable && v.Type != nil {
				return codeLine(v.Type.Text, typeBudget) + " " + name
			}
		}
		return name
	})
}

const typeBudget = 24

var roles = []struct {
	role facts.Role
	name string
}{
	{facts.Recipient, "recipient"}, {facts.Source, "source of funds"}, {facts.Spender, "spender"}, {facts.Amount, "amount"},
	{facts.Token, "token"}, {facts.Key, "key"}, {facts.Stored, "stored"}, {facts.Target, "called"}, {facts.Passed, "passed on"},
	{facts.Checked, "checked"}, {facts.Returned, "returned"}, {facts.Unused, "unused"},
}

func (c *Context) identifiers() []string {
	var names labels
	for _, param := range c.facts.Params {
		names.add(param.Name, "parameter")
		for _, r := range roles {
			if param.Roles.Has(r.role) {
				names.add(param.Name, r.name)
			}
		}
	}
	for _, result := range c.fn.Returns {
		names.add(result.Name, "return value")
	}
	for _, call := range c.facts.Calls {
		names.add(call.Name, "external call")
	}
	for _, modifier := range c.fn.Modifiers {
		names.add(modifier.Name, "modifier")
	}
	for _, event := range c.facts.Events {
		names.add(event, "event")
	}
	if body := c.fn.BodyTree(); body != nil && !body.Broken {
		for node := range body.All() {
			if node.Kind == "variable" {
				names.add(node.Last().Text, "local")
			}
		}
	}
	return names.lines(func(name string) string { return name })
}

// labels collects what is said about each name, in order.
type labels struct {
	names []string
	of    map[string][]string
}

func (l *labels) add(name, label string) {
	if name == "" || slices.Contains(l.of[name], label) {
		return
	}
	if l.of == nil {
		l.of = map[string][]string{}
	}
	if l.of[name] == nil {
		l.names = append(l.names, name)
	}
	l.of[name] = append(l.of[name], label)
}

func (l *labels) lines(spell func(name string) string) (lines []string) {
	for _, name := range l.names {
		lines = append(lines, spell(name)+": "+strings.Join(l.of[name], ", "))
	}
	return lines
}
