package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"solnotice/analysis/config"
	"solnotice/analysis/project"
	"solnotice/analysis/rules"
	"solnotice/cmd/solnotice/terminal"
	"solnotice/inference"
	"solnotice/inference/llm"
)

// Doctor describes the installation and the settings in force.
type Doctor struct {
	Version        string         `json:"version"`
	Platform       string         `json:"platform"`
	Generator      string         `json:"generator"`
	Model          string         `json:"model"`
	Library        string         `json:"library"`
	RuntimeVersion string         `json:"runtime_version"`
	Device         string         `json:"device"`
	Providers      map[string]int `json:"providers"`
	Timings        Timings        `json:"timings"`
	CanDraft       bool           `json:"can_draft"`
	LLM            *LLM           `json:"llm"` // null when none is set up
	Projects       []Project      `json:"projects"`
	Problems       []string       `json:"problems"`
}

// Timings is what --device auto goes by. It is nil until the devices have been timed, and empty with no GPU.
type Timings []inference.Timing

// Text prints a line for each device.
func (t Timings) Text(out io.Writer) error {
	p := terminal.NewPrinter(out)
	for _, line := range t.lines() {
		p.Printf("%s\n", line)
	}
	return p.Err()
}

func (t Timings) lines() []string {
	if t == nil {
		return []string{"none, so auto is the CPU; `solnotice doctor --time-devices` looks for a faster GPU"}
	} else if len(t) == 0 {
		return []string{"no GPU was timed, so auto is the CPU"}
	}
	var lines []string
	for _, timing := range t {
		parts := []string{fmt.Sprintf("starts in %v", timing.Start.Round(time.Millisecond))}
		for _, size := range slices.Sorted(maps.Keys(timing.Draft)) {
			parts = append(parts, fmt.Sprintf("%v a draft in a job of %d", timing.Draft[size].Round(10*time.Microsecond), size))
		}
		lines = append(lines, timing.Device+": "+cmp.Or(timing.Problem, strings.Join(parts, ", ")))
	}
	return lines
}

// LLM is the LLM's settings, without any secret.
type LLM struct {
	Endpoint string `json:"endpoint"`
	Model    string `json:"model"`
	HasKey   bool   `json:"has_key"`
	Examples uint   `json:"examples"`
	Context  uint   `json:"context"`
	Image    bool   `json:"image"`
	Cache    string `json:"cache"`
}

// DescribeLLM picks the settings that may be shown.
func DescribeLLM(endpoint string, s llm.Settings) *LLM {
	return &LLM{endpoint, s.Model, s.Key != "", s.Examples, s.Context, s.Image, s.CacheDir}
}

// Project is the settings in force for some files.
type Project struct {
	Root        string                     `json:"root"`
	Kind        project.Kind               `json:"kind"`
	Files       int                        `json:"files"`
	Config      string                     `json:"config"`
	SolcVersion string                     `json:"solc_version"`
	LineLength  int                        `json:"line_length"`
	TabWidth    int                        `json:"tab_width"`
	Scope       []string                   `json:"scope"`
	Rules       map[string]config.Severity `json:"rules"`
	Include     []string                   `json:"include"`
	Exclude     []string                   `json:"exclude"`
	Remappings  []string                   `json:"remappings"`
}

// Describe spells out a project's settings, defaults included.
func Describe(p *project.Project) Project {
	described := Project{
		Root: p.Root, Kind: p.Kind, Config: p.Config.Path, SolcVersion: p.SolcVersion, LineLength: p.LineLength, TabWidth: p.TabWidth,
		Scope:      []string{"functions"},
		Rules:      map[string]config.Severity{},
		Include:    append([]string{}, p.Config.Include...),
		Exclude:    append([]string{}, p.Config.Exclude...),
		Remappings: []string{},
	}
	scope := p.Config.Scope
	extras := map[string]bool{"constructors": scope.Constructors, "variables": scope.Variables, "events": scope.Events, "errors": scope.Errors}
	for _, name := range slices.Sorted(maps.Keys(extras)) {
		if extras[name] {
			described.Scope = append(described.Scope, name)
		}
	}
	for _, rule := range rules.All() {
		described.Rules[rule.Name] = p.Config.SeverityOf(rule.Name, rule.Severity)
	}
	for _, remapping := range p.Remappings {
		described.Remappings = append(described.Remappings, remapping.String())
	}
	return described
}

// Text prints one table for drafting and one for each project.
func (d *Doctor) Text(out io.Writer) error {
	p := terminal.NewPrinter(out)
	p.Printf("solnotice %s (%s)\n\n", d.Version, d.Platform)
	state := terminal.Green.Paint("ready")
	if !d.CanDraft {
		state = terminal.Red.Paint("not working; `check` and editor diagnostics do not need it")
	}
	p.Printf("%s %s\n", terminal.Bold.Paint("Drafting:"), state)
	row(p, "generator", d.Generator)
	row(p, "model", cmp.Or(d.Model, "none"))
	row(p, "library", cmp.Or(d.Library, "none"))
	row(p, "ONNX Runtime", cmp.Or(d.RuntimeVersion, "not loaded"))
	row(p, "device", cmp.Or(d.Device, "none"))
	var providers []string
	for _, name := range slices.SortedFunc(maps.Keys(d.Providers), func(a, b string) int { return d.Providers[b] - d.Providers[a] }) {
		providers = append(providers, fmt.Sprintf("%s, %s", name, terminal.Count(d.Providers[name], "node")))
	}
	row(p, "ran on", providers...)
	row(p, "timings", d.Timings.lines()...)
	d.LLM.text(p)
	for _, found := range d.Projects {
		found.text(p)
	}
	return p.Err()
}

func (l *LLM) text(p *terminal.Printer) {
	if l == nil {
		row(p, "LLM", "none; no code leaves this machine")
		return
	}
	p.Printf("\n%s asked only by --generator llm, or by its own action in an editor\n", terminal.Bold.Paint("LLM:"))
	row(p, "endpoint", l.Endpoint)
	row(p, "model", l.Model)
	key, sends := "none", fmt.Sprintf("the function, %d of your documented functions, %d tokens of context", l.Examples, l.Context)
	if l.HasKey {
		key = "from " + llm.KeyVariable
	}
	if l.Image {
		sends += ", the call graph as a picture"
	}
	row(p, "key", key)
	row(p, "sends", sends)
	row(p, "cache", cmp.Or(l.Cache, "in memory"))
}

func (j Project) text(p *terminal.Printer) {
	p.Printf("\n%s %s\n", terminal.Bold.Paint("Project:"), j.Root)
	row(p, "kind", string(j.Kind))
	row(p, "files to check", strconv.Itoa(j.Files))
	row(p, "settings", cmp.Or(j.Config, "defaults (no "+config.FileName+")"))
	row(p, "solc", cmp.Or(j.SolcVersion, "the newest that each file's pragma allows"))
	row(p, "line length", strconv.Itoa(j.LineLength))
	row(p, "tab width", strconv.Itoa(j.TabWidth))
	row(p, "scope", strings.Join(j.Scope, ", "))
	var severities []string
	for _, rule := range rules.All() {
		severities = append(severities, rule.Name+" = "+string(j.Rules[rule.Name]))
	}
	row(p, "rules", severities...)
	row(p, "include", j.Include...)
	row(p, "exclude", j.Exclude...)
	row(p, "remappings", j.Remappings...)
}

func row(p *terminal.Printer, label string, values ...string) {
	for _, value := range values {
		p.Printf("  %-15s %s\n", label, value)
		label = ""
	}
}
