package server

import (
	"os"
	"path/filepath"

	"go.lsp.dev/uri"
	"go.uber.org/zap"

	"solnotice/analysis/rules"
)

// writeReference saves the rule reference in the user's cache, for diagnostics to link to. It returns "" if it cannot.
func writeReference(log *zap.Logger) uri.URI {
	path, err := saveInCache(rules.Reference())
	if err != nil {
		log.Warn("diagnostics will not link to the rule reference", zap.Error(err))
		return ""
	}
	return uri.File(path)
}

// saveInCache names the page after its content, so that servers of different releases do not overwrite each other's.
func saveInCache(page string) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	path := filepath.Join(cache, name, "rules-"+digest([]byte(page))+".md")
	if saved, err := os.ReadFile(path); err == nil && string(saved) == page {
		return path, nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	return path, os.WriteFile(path, []byte(page), 0o600)
}
