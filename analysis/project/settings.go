package project

import "solnotice/analysis/config"

// configFile is one solnotice.toml.
type configFile struct {
	config.Config
	dir *folder
	err error
}

func (d *folder) readConfig() {
	// An exclude holds for a submodule too.
	if d.parent != nil && (!d.startsRepository() || d.host != nil) {
		d.configs = d.parent.configs
	}
	if d.has(config.FileName) {
		c, err := config.Load(d.join(config.FileName))
		d.configs = append([]*configFile{{Config: c, dir: d, err: err}}, d.configs...)
	}
}

// nearestConfig is nil if there is none. A project's settings do not reach into its dependencies.
func (d *folder) nearestConfig() *configFile {
	if len(d.configs) == 0 || d.host != nil && !within(d.configs[0].dir.path, d.root.path) {
		return nil
	}
	return d.configs[0]
}

func (d *folder) config() config.Config {
	if c := d.nearestConfig(); c != nil {
		return c.Config
	}
	return config.Config{}
}

// settingsError is not nil where broken settings leave it unknown what may be checked, or how.
func (d *folder) settingsError() error {
	for _, c := range d.configs {
		if c.err != nil {
			return c.err
		}
	}
	return d.root.layout.err
}

func (d *folder) solcVersion() string {
	if d.host != nil && d.host.kind.builds() {
		return d.host.layout.solcVersion // it is the one that compiles this dependency
	}
	return d.root.layout.solcVersion
}
