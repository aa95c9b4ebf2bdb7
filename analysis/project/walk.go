package project

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"solnotice/analysis/safefile"
)

// candidate is an entry of dir, as the walk came to it and with symlinks followed.
type candidate struct {
	dir            *folder
	path, resolved string
}

// walk is the search of one named folder.
type walk struct {
	*search
	start   *folder
	visited map[string]bool // real paths of folders
	files   []candidate
	links   []candidate
	passed  []Role // of what it passed over
}

func (w *walk) run() []candidate {
	w.enter(w.start, w.realPath(w.start.path))
	// Links come last, so that a file with two paths is reported under its real one.
	for i := 0; i < len(w.links); i++ {
		w.follow(w.links[i])
	}
	return w.files
}

func (w *walk) enter(dir *folder, resolved string) {
	if w.visited[resolved] {
		return
	}
	w.visited[resolved] = true
	if dir.listErr != nil {
		w.problem(dir.listErr)
	}
	for _, entry := range dir.entries {
		name := entry.Name()
		if strings.HasPrefix(name, ".") || name == nodeModules || entry.Type().IsRegular() && !isSolidity(name) {
			continue
		}
		next := candidate{dir, dir.join(name), filepath.Join(resolved, name)}
		if entry.Type()&fs.ModeSymlink != 0 {
			w.links = append(w.links, next)
		} else {
			w.visit(next, entry.Type())
		}
	}
}

func (w *walk) follow(link candidate) {
	info, err := os.Stat(link.path)
	if err != nil {
		if isSolidity(link.path) && w.fileRole(link) == Source {
			w.skip(link.path, "it is a symlink that leads nowhere")
		}
		return
	}
	link.resolved = w.realPath(link.path)
	if info.IsDir() && (within(w.realPath(w.start.path), link.resolved) || within(w.realPath(link.dir.path), link.resolved)) {
		return // it leads back up
	}
	if role := w.foreignRole(link.path); role == Source || role == Dependency && w.start.host != nil {
		w.visit(link, info.Mode())
	}
}

func (w *walk) visit(c candidate, mode fs.FileMode) {
	if !mode.IsDir() && !isSolidity(c.path) {
		return
	}
	roleOf := w.fileRole
	if mode.IsDir() {
		roleOf = w.folderRole
	}
	switch role := roleOf(c); {
	case role != Source:
		if !slices.Contains(w.passed, role) {
			w.passed = append(w.passed, role)
		}
	case mode.IsDir():
		w.enter(w.folder(c.path), c.resolved)
	case mode.IsRegular():
		w.files = append(w.files, c)
		w.meet(c.path)
	default:
		w.skip(c.path, "it is "+safefile.ErrNotRegular.Error())
	}
}

// includer returns the settings whose include list limits the walk here. Naming a folder beyond its reach overrules it.
func (w *walk) includer(dir *folder) *configFile {
	c := dir.includer()
	if c != nil && within(w.start.path, c.dir.path) && !c.Include.Reach(relative(w.start.path, c.dir.path)) {
		return nil
	}
	return c
}

// folderRole is Source for a folder that the walk should enter.
func (w *walk) folderRole(c candidate) Role {
	if c.dir.excludes(c.path) {
		return Excluded
	}
	dir := w.folder(c.path)
	role := dir.entered
	if role == Source && c.dir == w.start && !c.dir.marked && c.dir.root == c.dir {
		role = conventionalRoles[dir.name] // with nothing to mark a root, the named folder is it
	}
	if settings := w.includer(c.dir); settings != nil && (role == Test || role == Script) &&
		settings.Include.Reach(relative(c.path, settings.dir.path)) {
		return Source
	}
	return role
}

// fileRole is Source for a file that the walk should list.
func (w *walk) fileRole(c candidate) Role {
	switch settings := w.includer(c.dir); {
	case c.dir.excludes(c.path):
		return Excluded
	case ignored(c.dir.ignores, c.path, false):
		return Ignored
	case settings != nil && !settings.Include.Match(relative(c.path, settings.dir.path)):
		return NotIncluded
	case settings != nil || w.start.amongTests():
		return Source
	}
	return roleByName(c.path)
}

// amongTests reports whether the folder is, or is in, its project's folder of tests or scripts.
func (d *folder) amongTests() bool {
	for dir := range d.upwards() {
		if dir.marked && dir.root == dir {
			break
		}
		if role := conventionalRoles[dir.name]; dir.entered == Test || dir.entered == Script || dir == d && (role == Test || role == Script) {
			return true
		}
	}
	return false
}

func (w *walk) whyEmpty() string {
	if len(w.passed) == 0 {
		return "it holds no .sol file"
	}
	slices.Sort(w.passed)
	roles := make([]string, len(w.passed))
	for i, role := range w.passed {
		roles[i] = role.String()
	}
	return "any .sol file in it is " + strings.Join(roles, ", or ")
}
