package config

import (
	"strings"
	"testing"
)

func TestFastTiersKeyStaysAtItsOrigin(t *testing.T) {
	e := env{"MEMWEIR_LLM_MODEL": "m", "MEMWEIR_LLM_API_KEY": "fast-key", "MEMWEIR_LLM_BASE_URL": "https://a.example/v1"}
	for strong, key := range map[string]string{
		"": "fast-key", "https://A.example:443/other": "fast-key",
		"https://b.example/v1": "", "https://a.example:8443/v1": "", "http://a.example/v1": "", "https://x.a.example/v1": "",
	} {
		e["MEMWEIR_LLM_STRONG_BASE_URL"] = strong
		if got := load(t, e, Flags{}).Judge.Strong.APIKey; got != key {
			t.Errorf("%q gets the key %q, want %q", strong, got, key)
		}
	}
	e["MEMWEIR_LLM_STRONG_BASE_URL"] = openAIBaseURL
	if _, err := Load(e.get, Flags{}); err == nil || !strings.HasPrefix(err.Error(), "MEMWEIR_LLM_STRONG_API_KEY") {
		t.Errorf("error %v", err)
	}
}

func TestImportSourceIsNotSentAnotherHostsToken(t *testing.T) {
	for databases, token := range map[string]string{
		"": "secret", `{"a": "d1+https://source.example/a"}`: "secret", `{"a": "d1+https://ours.example"}`: "", `{"a": "d1://account/a"}`: "",
	} {
		source, withheld, err := ImportSource("d1+https://source.example/b", env{"MEMWEIR_DATABASES": databases, "MEMWEIR_D1_TOKEN": "secret"}.get)
		if err != nil || source.Token != token || withheld != (token == "") {
			t.Errorf("beside %s: token %q, withheld %v, %v", databases, source.Token, withheld, err)
		}
	}
}

func TestEmbeddingBatchSize(t *testing.T) {
	e := env{"MEMWEIR_EMBEDDING_API_KEY": "key", "MEMWEIR_EMBEDDING_BATCH_SIZE": "10"}
	equal(t, 10, load(t, e, Flags{Model: "openai:m"}).Embedder.BatchSize)
}
