// Command solnotice-dev holds the maintainers' tools: exporting training data and evaluating drafts.
package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
)

func main() {
	root := &cobra.Command{Use: "solnotice-dev", Short: "Export training data and evaluate drafts", SilenceUsage: true}
	root.AddCommand(exportCommand(), unlabelledCommand(), commonCommand(), evaluateCommand(), ablateCommand(), sheetCommand(), ratingsCommand(), smartdocCommand())
	root.SetOut(os.Stdout)
	if root.Execute() != nil {
		os.Exit(1)
	}
}

// writeRows writes JSON Lines, making the folder if need be.
func writeRows[T any](path string, rows ...T) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	for _, row := range rows {
		if err := encoder.Encode(row); err != nil {
			return err
		}
	}
	return writeFile(path, text.Bytes())
}

func writeFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o644)
}
