package doctor

import (
	"context"
	"slices"

	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/model"
	"github.com/memweir/memweir/internal/service"
)

// embedderFor returns the embedder that serves a store with that model's vectors.
func (in Installation) embedderFor(storeModel string) host.Embedder {
	if in.Multilingual != nil && in.Multilingual.Name() == storeModel {
		return in.Multilingual
	}
	return in.Embedder
}

func (in Installation) embeddersInUse(ctx context.Context) (inUse []host.Embedder) {
	if in.Multilingual == nil || len(in.Stores) == 0 {
		return []host.Embedder{in.Embedder}
	}
	ctx, cancel := context.WithTimeout(ctx, endpointWait)
	defer cancel()
	for _, st := range in.Stores {
		head, _ := st.inspection.Head(ctx) // the store's own check reports a failure
		if embedder := in.embedderFor(head.Model); !slices.Contains(inUse, embedder) {
			inUse = append(inUse, embedder)
		}
	}
	return inUse
}

// checkLanguage says nothing where the model fits the text.
func (s storeCheck) checkLanguage(ctx context.Context, svc *service.Service, in Installation, storeModel string) {
	embedder := in.embedderFor(storeModel)
	if embedder == nil || !model.EnglishOnly(embedder.Name()) || storeModel != "" && storeModel != embedder.Name() {
		return
	}
	if foreign, _ := svc.MostlyForeign(ctx, s.name); foreign { // checkContents has reported a failure
		s.check("language", s.name).warn("run "+service.SwitchAdvice(s.name, in.Multilingual == nil),
			"most memories are not in English, and %s is for English", embedder.Name())
	}
}
