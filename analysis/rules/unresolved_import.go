package rules

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"solnotice/analysis/config"
	"solnotice/analysis/program"
	"solnotice/analysis/syntax"
)

var unresolvedImport = Rule{
	Name:     UnresolvedImport,
	Severity: config.Warning,
	Summary:  "An imported file or a base contract cannot be found, so inherited notices are unknown.",
	Explanation: markdown(`
An override may inherit its notice from a base. When the base cannot be read, there is no telling whether it does.
The rule reports the cause once: at the import, or at the base's name if no import in your own files explains it.
´check´ and ´fix´ then pass over the overrides that could inherit from it, and ´suggest´ still drafts them.

A function could inherit when it has ´@inheritdoc´, or has no tags and is marked ´override´. From solc 0.8.8 an
interface can be implemented without that keyword, so unmarked functions are passed over too when the missing base
is named like an interface (´IVault´) and nothing in the contract is marked ´override´.

Install the project's dependencies (´npm install´, ´forge install´), or correct the path or its remapping.
´solnotice doctor´ shows the project roots in force.

The rule also reports inheritance that is cyclic, or gives a contract more than ` + fmt.Sprint(program.MaxAncestors) + ` ancestors.`),
	check: func(c *pass) {
		reported := map[string]bool{}
		once := func(decl *syntax.Decl, span syntax.Span, cause, message string) {
			if !reported[cause] {
				reported[cause] = true
				c.report(decl, span, message)
			}
		}
		for i, directive := range c.file.Imports {
			// A path is empty only while it is being typed.
			if _, err := c.program.Imported(c.file, i); err != nil && directive.Path != "" {
				once(nil, directive.PathSpan, directive.Path, importFault(directive, err))
			}
		}
		for _, decl := range c.file.Decls {
			if len(decl.Bases) == 0 || decl.Broken {
				continue
			}
			if gap := c.program.Gap(decl); gap != nil && !reportedElsewhere(c, decl, gap) {
				span, message := decl.NameSpan, gapFault(c, gap)
				if gap.Contract == decl {
					span = gap.Base.Span
				}
				once(decl, span, message, message)
			}
		}
	},
}

func importFault(directive syntax.Import, err error) string {
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Sprintf("cannot find the import %.200q", directive.Path)
	}
	return fmt.Sprintf("cannot read the import %.200q: %.200q", directive.Path, innermost(err).Error())
}

// innermost drops the wrapping that holds this machine's paths, so that a message is the same everywhere.
func innermost(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}

// reportedElsewhere reports whether the gap's cause has a finding of its own in one of the user's files.
func reportedElsewhere(c *pass, decl *syntax.Decl, gap *program.Gap) bool {
	checked := func(file *syntax.File) bool { return file == c.file || c.program.IsOwn(file) }
	if gap.Import != nil && checked(gap.Import.File) {
		return true
	}
	return gap.Contract != decl && checked(gap.Contract.File)
}

func gapFault(c *pass, gap *program.Gap) string {
	switch {
	case gap.Kind == program.BaseCyclic:
		return "the inheritance of " + quote(gap.Base.Name) + " is cyclic"
	case gap.Kind == program.TooManyAncestors:
		return fmt.Sprintf("inheritance through %s passes the limit of %d ancestors", quote(gap.Base.Name), program.MaxAncestors)
	case gap.Import == nil:
		return "cannot find the base contract " + quote(gap.Base.Name)
	}
	from, index := gap.Import.File, gap.Import.Index
	_, err := c.program.Imported(from, index)
	return fmt.Sprintf("cannot find the base contract %s: %s in %s",
		quote(gap.Base.Name), importFault(from.Imports[index], err), quote(filepath.Base(from.Path)))
}
