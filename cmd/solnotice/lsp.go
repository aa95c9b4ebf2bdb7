package main

import (
	"context"
	"os"
	"runtime"

	"github.com/spf13/cobra"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"solnotice/cmd/solnotice/terminal"
	"solnotice/inference"
	"solnotice/server"
)

// exitUnclean is what the protocol asks of a server that ends without a shutdown request.
const exitUnclean exitStatus = 1

func newLSPCommand() *cobra.Command {
	var drafting inference.Options
	var level string
	cmd := &cobra.Command{
		Use:     "lsp",
		Short:   "Run the language server, for an editor",
		Long:    "Run the language server on standard input and output. An editor starts it. The log goes to standard error.",
		Example: "  solnotice lsp --stdio --log-level debug",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return runLSP(cmd.Context(), drafting, level) },
	}
	cmd.Flags().Bool("stdio", true, "accepted for the editors that pass it; there is no other transport")
	addChoice(cmd, &level, "log-level", "the least that is logged", "info", "debug", "warn", "error")
	addDrafting(cmd, &drafting)
	return cmd
}

func runLSP(ctx context.Context, drafting inference.Options, levelName string) error {
	level, err := zapcore.ParseLevel(levelName)
	if err != nil {
		return err
	}
	logger := zap.New(zapcore.NewCore(zapcore.NewConsoleEncoder(zap.NewDevelopmentEncoderConfig()), zapcore.Lock(os.Stderr), level))
	// The server drafts unasked, and code may leave the machine only when the user picks the LLM's own action.
	wantsLLM := drafting.Generator == inference.ByLLM
	if wantsLLM {
		drafting.Generator = inference.ByModel
	}
	drafting.LLM = drafting.LLM.WithEnvironment()
	drafting.SpareCore = true
	drafter, err := inference.New(drafting) // never closed, which could wait for work that nobody wants any more
	if err != nil {
		return err
	}
	// A thread that runs the model or waits for input keeps its place in Go's scheduler for up to 10 ms. With no place
	// to spare, a keystroke waits that long. The drafter has counted the real cores by now.
	runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + 2)
	if _, err := drafter.LLMEndpoint(); err != nil && (wantsLLM || drafting.LLM.URL != "") {
		logger.Warn("the LLM is off", zap.Error(err))
	}
	if terminal.Is(os.Stdin) {
		logger.Warn("waiting for an editor on standard input; press Ctrl-C to leave")
	}
	if err := server.Serve(ctx, os.Stdin, os.Stdout, server.Options{Drafter: drafter, Logger: logger, Version: version}); err != nil {
		logger.Error("stopped", zap.Error(err))
		return exitUnclean
	}
	return nil
}
