package llm

import "github.com/spf13/pflag"

// AddFlags lets flags set all but the key, which other users of the machine could read in a command line.
func (s *Settings) AddFlags(flags *pflag.FlagSet) {
	flags.StringVar(&s.URL, "llm-url", s.URL, "an OpenAI-compatible endpoint, such as http://localhost:8080/v1 (or $"+URLVariable+"); its key is $"+KeyVariable)
	flags.StringVar(&s.Model, "llm-model", s.Model, "the model to ask there (or $"+ModelVariable+")")
	flags.UintVar(&s.Examples, "llm-examples", s.Examples, "how many of your documented functions to send as examples, up to 10")
	flags.UintVar(&s.Context, "llm-context", s.Context, "how many tokens of surrounding code to send")
	flags.BoolVar(&s.Image, "llm-image", s.Image, "attach the call graph as a picture, for a model that takes images")
	flags.DurationVar(&s.Timeout, "llm-timeout", s.Timeout, "how long to wait for one reply")
	flags.IntVar(&s.Concurrency, "llm-concurrency", s.Concurrency, "how many requests may be under way at once")
	flags.StringVar(&s.CacheDir, "llm-cache", s.CacheDir, "a folder that keeps replies from one run to the next")
}
