package service_test

import (
	"testing"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/model"
	"github.com/memweir/memweir/internal/model/modeltest"
	"github.com/memweir/memweir/internal/service/servicetest"
)

// asMultilingual spares the test that model's download.
type asMultilingual struct{ host.Embedder }

func (asMultilingual) Name() string { return model.MultilingualModel }

func TestAWorkerFollowsAStoreToTheMultilingualModelAndBack(t *testing.T) {
	path, english := servicetest.Database(t), modeltest.Embedder(t)
	worker := func() client {
		return newClient(t, host.Options{Embedder: english, Multilingual: asMultilingual{english},
			Stores: []host.StoreOptions{{Name: "default", Store: servicetest.Open(t, path, nil)}}})
	}
	running := worker()
	running.remember("{}", "Die Miete beträgt 870 Euro")
	for _, embedder := range []host.Embedder{asMultilingual{english}, english} {
		_, err := clientAt(t, path, embedder).svc.Reembed(t.Context(), "default", nil)
		running.check(err)
		for _, c := range []client{running, worker()} {
			found := c.search("Miete", api.Filter{})
			if found.EmbeddingModel != embedder.Name() || found.Count != 1 || (found.Hint != "") != model.EnglishOnly(embedder.Name()) {
				t.Errorf("after a switch to %s: %+v", embedder.Name(), found)
			}
		}
	}
}
