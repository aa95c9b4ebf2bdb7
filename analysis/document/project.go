package document

import (
	"cmp"
	"slices"

	"solnotice/analysis/natspec"
	"solnotice/analysis/syntax"
)

// projectFiles is the user's source files in one project, whether or not they are being fixed.
type projectFiles struct {
	files   []*syntax.File
	builtBy map[*syntax.File]natspec.Version // the oldest compiler that a file's importers use; filled on first need
}

// projectOf reads the project around a file. What cannot be read is left out: `check` reports it.
func (a *author) projectOf(file *syntax.File) *projectFiles {
	owner, _ := a.snapshot.Finder.ProjectOf(file.Path)
	if a.projects[owner.Root] == nil {
		project := &projectFiles{}
		for _, path := range a.snapshot.Finder.Discover([]string{owner.Root}).Files {
			if parsed, err := a.p.File(path); err == nil {
				project.files = append(project.files, parsed)
			}
		}
		a.projects[owner.Root] = project
	}
	return a.projects[owner.Root]
}

// oldestCompiler returns the oldest release that a new tag in a file must compile with. A pragma such as >=0.5.0 does
// not say, so the files that import it decide.
func (a *author) oldestCompiler(file *syntax.File) natspec.Version {
	allowed, own := a.p.Versions(file)[0], a.startOfSeries(file)
	if allowed == own {
		return own
	}
	project := a.projectOf(file)
	if project.builtBy == nil {
		project.builtBy = a.spreadVersions(project.files)
	}
	return max(allowed, min(own, cmp.Or(project.builtBy[file], own)))
}

// startOfSeries returns the oldest allowed release in the newest allowed series: 0.6.2 for ^0.6.2, 0.8.0 for >=0.5.0.
func (a *author) startOfSeries(file *syntax.File) natspec.Version {
	versions := a.p.Versions(file)
	newest := versions[len(versions)-1]
	i, _ := slices.BinarySearch(versions, newest-newest%1_000)
	return versions[i]
}

// spreadVersions gives each file the oldest startOfSeries among the files that import it, directly or not.
func (a *author) spreadVersions(files []*syntax.File) map[*syntax.File]natspec.Version {
	oldestFirst := slices.SortedFunc(slices.Values(files), func(x, y *syntax.File) int {
		return cmp.Compare(a.startOfSeries(x), a.startOfSeries(y))
	})
	builtBy := map[*syntax.File]natspec.Version{}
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
