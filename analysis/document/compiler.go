package document

import (
	"cmp"
	"slices"

	"solnotice/analysis/natspec"
	"solnotice/analysis/syntax"
)

// compilers holds, for each file, the oldest compiler that its importers use.
type compilers map[*syntax.File]natspec.Version

// oldestCompiler returns the oldest release that a new tag in a file must compile with. A pragma such as >=0.5.0 does
// not say, so the files that import it decide.
func (a *author) oldestCompiler(file *syntax.File) natspec.Version {
	allowed, own := a.p.Versions(file)[0], a.startOfSeries(file)
	if allowed == own {
		return own
	}
	importers := a.p.Importers(file)
	if len(importers) == 0 {
		return own
	}
	if a.builtBy[importers[0]] == nil {
		a.builtBy[importers[0]] = a.spreadVersions(importers)
	}
	return max(allowed, min(own, cmp.Or(a.builtBy[importers[0]][file], own)))
}

// startOfSeries returns the oldest allowed release in the newest allowed series: 0.6.2 for ^0.6.2, 0.8.0 for >=0.5.0.
func (a *author) startOfSeries(file *syntax.File) natspec.Version {
	versions := a.p.Versions(file)
	newest := versions[len(versions)-1]
	i, _ := slices.BinarySearch(versions, newest-newest%1_000)
	return versions[i]
}

// spreadVersions gives each file the oldest startOfSeries among the files that import it, directly or not.
func (a *author) spreadVersions(files []*syntax.File) compilers {
	oldestFirst := slices.SortedFunc(slices.Values(files), func(x, y *syntax.File) int {
		return cmp.Compare(a.startOfSeries(x), a.startOfSeries(y))
	})
	builtBy := compilers{}
	for _, importer := range oldestFirst {
		for queue := []*syntax.File{importer}; len(queue) > 0; queue = queue[1:] {
			file := queue[0]
			if _, reached := builtBy[file]; reached {
				continue
			}
			builtBy[file] = a.startOfSeries(importer)
			for i := range file.Imports {
				if imported, err := a.p.Imported(file, i); err == nil {
					queue = append(queue, imported)
				}
			}
		}
	}
	return builtBy
}

// Before this release, solc can crash on a @return that a getter inherits for the fields of a struct.
const getterReturnsInherit natspec.Version = 8_012

// returnTagsCrash reports whether a compiler would stop with an internal error once decl inherits from base. The tags
// also pass to the overrides below decl that have no doc.
func (a *author) returnTagsCrash(decl, base *syntax.Decl, version natspec.Version) bool {
	tags := a.p.Docs(base).Find(natspec.TagReturn)
	if version >= getterReturnsInherit || len(tags) == 0 || len(a.p.Doc(decl).Find(natspec.TagReturn)) > 0 {
		return false
	}
	misfits := func(heir *syntax.Decl) bool {
		returns, known := a.p.Returns(heir)
		renamed := !slices.EqualFunc(returns, tags[0].From.Returns, func(x, y syntax.Param) bool { return x.Name == y.Name })
		if heir.Kind == syntax.Variable {
			return !known || len(returns) > 1 || renamed && nameAt(returns, 0) != ""
		}
		return renamed && version < natspec.InheritedReturnsRenamed
	}
	return misfits(decl) || slices.ContainsFunc(a.p.Overriders(decl), func(heir *syntax.Decl) bool {
		docs := a.p.Docs(heir)
		return docs.Base != nil && len(docs.Find(natspec.TagReturn)) == 0 && misfits(heir)
	})
}
