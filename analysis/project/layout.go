package project

import (
	"cmp"
	"slices"
)

// layout is what the build tools' settings say about one root. Paths are absolute.
type layout struct {
	sources     []string
	roles       map[string]Role // configured folders of tests, scripts and build output
	libs        []string        // folders of dependencies, in the order searched
	remappings  []Remapping
	inferred    bool // whether Foundry makes remappings for what is in libs
	solcVersion string
	format      *style // foundry.toml's [fmt] table, if it has one
	extended    string // the file that foundry.toml extends
	err         error
}

func readLayout(root *folder, profile string) *layout {
	l := &layout{roles: map[string]Role{}}
	for _, name := range sourceNames {
		l.sources = append(l.sources, root.join(name))
	}
	if root.has(remappingsFile) {
		l.remappings, l.err = readRemappings(root.join(remappingsFile))
	}
	if root.has(foundryFile, remappingsFile) {
		if root.host != nil {
			profile = defaultProfile
		}
		l.err = cmp.Or(l.readFoundry(root, profile), l.err)
	} else if root.has("lib") {
		l.inferred = true // forge works in a repository with no settings at all
	}
	if script := cmp.Or(root.first(hardhatFiles...), root.first(truffleFiles...)); script != "" {
		l.readScript(root, script)
	}
	return l
}

func (l *layout) inSources(path string) bool {
	return slices.ContainsFunc(l.sources, func(dir string) bool { return within(path, dir) })
}

// leadsToSources reports whether passing over the folder would pass over a whole source folder.
func (l *layout) leadsToSources(path string) bool {
	return slices.ContainsFunc(l.sources, func(dir string) bool { return within(dir, path) })
}
