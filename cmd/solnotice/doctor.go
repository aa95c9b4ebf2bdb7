package main

import (
	"context"
	"runtime"

	"github.com/spf13/cobra"

	"solnotice/analysis/project"
	"solnotice/cmd/solnotice/report"
	"solnotice/inference"
)

func newDoctorCommand() *cobra.Command {
	var format string
	var drafting inference.Options
	var timeDevices bool
	cmd := &cobra.Command{
		Use:   "doctor [PATH...]",
		Short: "Show the model, the runtime library, the device, and each project's settings",
		Long: `Show the model, the ONNX Runtime library and the device that drafting uses, and the root and settings of each
project at or below PATH. It shows the LLM's settings too, without its key, and sends nothing there.

Exit status: 0 when everything works, 2 when something does not. The message names the cure.`,
		Example: `  solnotice doctor
  solnotice doctor --device webgpu    can this machine draft on its GPU?
  solnotice doctor --time-devices     is the GPU faster? --device auto goes by the answer`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if timeDevices {
				return runTimeDevices(cmd.Context(), format)
			}
			return runDoctor(cmd.Context(), paths, format, drafting)
		},
	}
	addFormat(cmd, &format)
	addDrafting(cmd, &drafting)
	cmd.Flags().BoolVar(&timeDevices, timeDevicesFlag, false, "only time the CPU and each GPU, and save the result for --device auto")
	return cmd
}

func runDoctor(ctx context.Context, paths []string, format string, drafting inference.Options) error {
	j, err := newJob(paths)
	if err != nil {
		return err
	}
	drafting.LLM = drafting.LLM.WithEnvironment()
	drafter, err := inference.New(drafting)
	if err != nil {
		return err
	}
	defer drafter.Close()
	status := drafter.Status(ctx)
	if status.Problem != nil {
		j.problem(status.Problem)
	}
	result := &report.Doctor{
		Version: version, Platform: runtime.GOOS + "/" + runtime.GOARCH, Generator: drafting.Generator,
		Model: status.Model, Library: status.Library, RuntimeVersion: status.RuntimeVersion, Device: status.Device,
		Providers: status.Providers, Timings: inference.Timings(),
		CanDraft: status.Problem == nil, Projects: j.describeProjects(),
	}
	if endpoint, err := drafter.LLMEndpoint(); err == nil {
		result.LLM = report.DescribeLLM(endpoint, drafting.LLM)
	} else if drafting.LLM.URL != "" {
		j.problem(err)
	}
	result.Problems = j.problems
	if format == formatJSON {
		return j.finish(asJSON(result))
	}
	return j.finish(result.Text)
}

// describeProjects lists each distinct set of settings once. Without any file, it describes the paths themselves.
func (j *job) describeProjects() []report.Project {
	found := j.snapshot.Finder.Discover(j.given)
	j.problem(found.Problems...)
	paths, filesEach := found.Files, 1
	if len(paths) == 0 && len(found.Problems) == 0 {
		paths, filesEach = j.given, 0
	}
	type settings struct {
		root, config         string
		lineLength, tabWidth int
	}
	identify := func(p *project.Project) settings { return settings{p.Root, p.Config.Path, p.LineLength, p.TabWidth} }
	described, index := []report.Project{}, map[settings]int{}
	for _, path := range paths {
		owner, err := j.snapshot.Finder.ProjectOf(path)
		if err != nil {
			j.problem(err)
			continue
		}
		j.noteOnce(owner.StyleProblem)
		key := identify(owner)
		if _, listed := index[key]; !listed {
			index[key] = len(described)
			described = append(described, report.Describe(owner))
		}
		described[index[key]].Files += filesEach
	}
	return described
}
