package project

import (
	"fmt"
	"maps"
	"slices"

	"solnotice/analysis/config"
	"solnotice/internal/lazy"
)

const (
	foundryFile    = "foundry.toml"
	defaultProfile = "default"
)

// profileOf reads [profile.NAME], or [NAME] as early versions of Foundry spelled it.
func profileOf(file table, name string) table {
	return merged(file.table(name), file.table("profile").table(name), false)
}

// readFoundryFile returns foundry.toml laid over the file that the selected profile extends.
func (l *layout) readFoundryFile(root *folder, profile string) (table, error) {
	if !root.has(foundryFile) {
		return nil, nil
	}
	file, err := config.ReadTOML(root.join(foundryFile))
	if err != nil {
		return nil, err
	}
	selected := profileOf(file, profile)
	if len(selected) == 0 {
		selected = profileOf(file, defaultProfile)
	}
	basePath, strategy := selected.text("extends"), ""
	if extends := selected.table("extends"); extends != nil {
		basePath, strategy = extends.text("path"), extends.text("strategy")
	}
	if basePath == "" {
		return file, nil
	}
	// Foundry allows one level only, so there is no cycle to guard against.
	l.extended = join(root.path, basePath)
	base, err := config.ReadTOML(l.extended)
	if err != nil {
		return file, fmt.Errorf("%s: extends: %w", root.join(foundryFile), err)
	}
	return merged(base, file, strategy != "replace-arrays"), nil
}

// solcSetting matches a version, or the path of a compiler that is named after one.
var solcSetting = lazy.Pattern(`(?:^|[^\d.])(\d+\.\d+\.\d+)(?:\+[\w.]+)?$`)

// readFoundry fills in what it can even when it returns an error, so that lib is still known for a dependency.
func (l *layout) readFoundry(root *folder, profile string) error {
	file, err := l.readFoundryFile(root, profile)
	settings := merged(profileOf(file, defaultProfile), profileOf(file, profile), false)

	if src := settings.text("src"); src != "" {
		l.sources = slices.Insert(l.sources, 0, join(root.path, src))
	}
	for _, dir := range []struct {
		key  string
		role Role
	}{{"test", Test}, {"script", Script}, {"out", BuildOutput}, {"cache_path", BuildOutput}, {"broadcast", BuildOutput}} {
		if path := settings.text(dir.key); path != "" {
			l.roles[join(root.path, path)] = dir.role
		}
	}
	l.readLibs(root, file, settings)
	l.inferred = settings["auto_detect_remappings"] != false

	for _, key := range []string{"solc_version", "solc"} {
		if match := solcSetting().FindStringSubmatch(settings.text(key)); match != nil {
			l.solcVersion = match[1]
		}
	}
	if file.table("fmt") != nil || settings.table("fmt") != nil {
		format := merged(file.table("fmt"), settings.table("fmt"), false)
		l.format = new(format.style("line_length", "tab_width").from(root.join(foundryFile)))
	}
	for _, text := range settings.list("remappings") {
		remapping, parseErr := parseRemapping(text)
		if parseErr == nil {
			l.remappings = append(l.remappings, remapping)
		} else if err == nil {
			err = fmt.Errorf("%s: %w", root.join(foundryFile), parseErr)
		}
	}
	return err
}

func (l *layout) readLibs(root *folder, file, settings table) {
	libs := settings.list("libs")
	if settings["libs"] == nil {
		libs = []string{"lib"}
	}
	// What another profile builds against is no more the user's own.
	for _, name := range slices.Sorted(maps.Keys(file.table("profile"))) {
		libs = append(libs, profileOf(file, name).list("libs")...)
	}
	if file["dependencies"] != nil || file["soldeer"] != nil || root.has("soldeer.lock", "soldeer.toml") {
		libs = append(libs, "dependencies")
	}
	for _, lib := range libs {
		if path := join(root.path, lib); !l.leadsToSources(path) && !slices.Contains(l.libs, path) {
			l.libs = append(l.libs, path)
		}
	}
}
