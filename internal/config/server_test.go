package config

import (
	"strings"
	"testing"
)

func TestOnlyPlainHTTPBeyondLoopbackIsUnencrypted(t *testing.T) {
	for url, want := range map[string]bool{
		"http://memory.example.com": true, "HTTP://192.0.2.1:8920": true, "http://[2001:db8::1]": true, "http://0.0.0.0": true,
		"http://localhost.example.com": true, "http://127.0.0.1.example.com": true,
		"https://memory.example.com": false, "http://LocalHost:8920": false, "http://127.8.9.1": false, "http://[::1]:8920": false,
	} {
		if got := (Server{URL: url}).Unencrypted(); got != want {
			t.Errorf("%s: got %v", url, got)
		}
	}
}

func TestAServersSettings(t *testing.T) {
	load := func(env map[string]string, flags Flags) (Config, error) {
		return Load(func(name string) string { return env[name] }, flags)
	}
	const url = "https://memory.example.com"
	cfg, err := load(map[string]string{"MEMWEIR_SERVER": "not used", "MEMWEIR_TOKEN": "mw_1", "MEMWEIR_DATABASES": "not read"}, Flags{Server: url + "/"})
	if err != nil || cfg.Server != (Server{URL: url, Token: "mw_1"}) || cfg.Stores != nil {
		t.Errorf("got %+v, %v", cfg, err)
	}
	for _, c := range []struct{ server, token, file, want string }{
		{url, "", "", "MEMWEIR_SERVER: must be used together with a token"},
		{url, "hunter2", "a.token", "MEMWEIR_TOKEN: is set together with MEMWEIR_TOKEN_FILE"},
		{url, "", "hunter2", "MEMWEIR_TOKEN_FILE: must name a file"},
		{"memory.example.com", "mw_1", "", "MEMWEIR_SERVER: must be a URL"},
		{"https://me:hunter2@memory.example.com", "mw_1", "", "MEMWEIR_SERVER: must be a URL"},
		{url + "?token=hunter2", "mw_1", "", "MEMWEIR_SERVER: must be a URL"},
	} {
		_, err := load(map[string]string{"MEMWEIR_SERVER": c.server, "MEMWEIR_TOKEN": c.token, "MEMWEIR_TOKEN_FILE": c.file}, Flags{})
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%+v gave %v", c, err)
		}
	}
}
