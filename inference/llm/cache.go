package llm

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
)

const cachedReplies = 4096

// cache keeps replies by a hash of what was asked. It holds no prompt and no key.
type cache struct {
	folder  string // may be empty
	replies *lru.Cache[string, reply]
	pending sync.Map // from a hash to a channel that closes when its request ends
}

// get returns the reply to a question, and calls fetch only if nobody has asked it or is asking it.
func (c *cache) get(ctx context.Context, question any, fetch func() (reply, error)) (reply, error) {
	hash := sha256.New()
	if err := json.NewEncoder(hash).Encode(question); err != nil {
		return reply{}, err
	}
	key, done := hex.EncodeToString(hash.Sum(nil)), make(chan struct{})
	for {
		other, busy := c.pending.LoadOrStore(key, done)
		if !busy {
			break
		}
		select {
		case <-other.(chan struct{}):
		case <-ctx.Done():
			return reply{}, ctx.Err()
		}
	}
	defer close(done)
	defer c.pending.Delete(key)

	if r, ok := c.read(key); ok {
		return r, nil
	}
	r, err := fetch()
	if err != nil || r.Text == "" {
		return r, err
	}
	c.replies.Add(key, r)
	if err := c.write(key, r); err != nil {
		return r, fmt.Errorf("cannot write the LLM cache: %w", err)
	}
	return r, nil
}

// read takes a missing or half-written file for a miss.
func (c *cache) read(key string) (reply, bool) {
	r, ok := c.replies.Get(key)
	if ok || c.folder == "" {
		return r, ok
	}
	data, err := os.ReadFile(filepath.Join(c.folder, key+".json"))
	ok = err == nil && json.Unmarshal(data, &r) == nil
	return r, ok
}

func (c *cache) write(key string, r reply) error {
	if c.folder == "" {
		return nil
	}
	data, err := json.Marshal(r)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(c.folder, 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(c.folder, key+".json"), data, 0o600)
}
