package server

import (
	"encoding/json"
	"fmt"
	"sync/atomic"

	"go.lsp.dev/protocol"
	"go.uber.org/zap"
)

// settings is all that an editor can set. A repository can set these too, through workspace settings, so nothing that
// names a program, a library or a server belongs here.
type settings struct {
	InlayHints bool   `json:"inlayHints"`
	GhostText  bool   `json:"ghostText"`
	Device     string `json:"device"`
}

var defaultSettings = settings{InlayHints: true, GhostText: true}

// configurer follows the editor's settings. Those in force are in the view.
type configurer struct {
	initialSettings settings     // set by initialize
	settingsNews    atomic.Int64 // how often the editor has sent settings or been asked for them
}

// with returns the settings changed by a JSON object, which may hold them under the server's name.
func (old settings) with(encoded []byte) (settings, error) {
	if own, ok := section(encoded); ok {
		encoded = own
	}
	changed := old
	if len(encoded) == 0 || string(encoded) == "[]" { // Lua's empty table
		return old, nil
	}
	if err := json.Unmarshal(encoded, &changed); err != nil {
		return old, fmt.Errorf("the settings are ignored: inlayHints and ghostText take true or false, and device a name (%w)", err)
	}
	return changed, nil
}

func section(encoded []byte) (own json.RawMessage, ok bool) {
	var sections map[string]json.RawMessage
	_ = json.Unmarshal(encoded, &sections) // anything but an object has no sections
	own, ok = sections[name]
	return own, ok
}

func (s *server) didChangeConfiguration(params *protocol.DidChangeConfigurationParams) {
	if _, sent := section(params.Settings); !sent && s.client.answersConfiguration {
		s.askForSettings()
		return
	}
	s.configure(s.settingsNews.Add(1), params.Settings)
}

func (s *server) askForSettings() {
	news := s.settingsNews.Add(1)
	s.errand(protocol.MethodWorkspaceConfiguration, func() {
		var answers []protocol.LSPAny
		asked := &protocol.ConfigurationParams{Items: []protocol.ConfigurationItem{{Section: new(name)}}}
		if err := s.conn.Call(s.ctx, protocol.MethodWorkspaceConfiguration, asked, &answers); err != nil || len(answers) == 0 {
			s.log.Debug("the editor gave no settings", zap.Error(err))
			return
		}
		s.configure(news, answers[0])
	})
}

// configure lays settings over those that the editor started with, unless there has been later news of them.
func (s *server) configure(news int64, encoded []byte) {
	next, err := s.initialSettings.with(encoded)
	if err != nil {
		s.tellOnce(err.Error())
		return
	}
	var old settings
	s.update(func(v *view) {
		if old = v.settings; news == s.settingsNews.Load() {
			v.settings = next
		}
		next = v.settings
	})
	if next.Device != old.Device {
		s.errand("device", s.useDevice) // it waits for the drafts under way
	}
	if next.InlayHints != old.InlayHints && s.client.refreshesHints {
		s.ask(protocol.MethodWorkspaceInlayHintRefresh, nil)
	}
}

func (s *server) useDevice() {
	if err := s.drafter.UseDevice(s.view.Load().settings.Device); err != nil {
		s.tellOnce("the device setting is ignored: " + err.Error())
	}
	signal(s.prepareWake) // drafts that failed may work now
}
