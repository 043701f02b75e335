package model

import "github.com/memweir/memweir/internal/model/hub"

// DefaultModel is the embedding model used when none is named.
const DefaultModel = "sentence-transformers/all-MiniLM-L6-v2"

// MultilingualModel is the embedding model for text in other languages than English.
const MultilingualModel = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

// MultilingualAlias stands for MultilingualModel wherever an embedding model is named.
const MultilingualAlias = "multilingual"

// DefaultReranker is the cross-encoder used when none is named.
const DefaultReranker = "cross-encoder/ms-marco-MiniLM-L6-v2"

// DefaultJudge is the base model that the judge's adapter was trained on.
const DefaultJudge = "cross-encoder/nli-deberta-v3-xsmall"

// The files of a model in the sentence-transformers layout.
const (
	configFile    = "config.json"
	tokenizerFile = "tokenizer.json"
	modulesFile   = "modules.json"
	sentenceFile  = "sentence_bert_config.json"
	poolingFile   = "1_Pooling/config.json"
	weightsFile   = "model.safetensors"
)

// profile is what memweir knows about a model beyond what its files say. Of a
// model that is not in knownModels, it knows only the name.
type profile struct {
	name           string
	revision       string
	hashes         map[string]string // SHA-256 by file
	maxTokens      int               // for a folder that lacks sentenceFile
	floors         Floors            // zero where none have been calibrated
	englishOnly    bool
	queryPrefix    string
	documentPrefix string
}

var knownModels = []profile{
	{
		name:        DefaultModel,
		revision:    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
		maxTokens:   256,
		englishOnly: true,
		floors:      Floors{Judged: 0.2, Related: 0.35},
		hashes: map[string]string{
			configFile:    "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41",
			tokenizerFile: "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
			modulesFile:   "84e40c8e006c9b1d6c122e02cba9b02458120b5fb0c87b746c41e0207cf642cf",
			sentenceFile:  "fc1993fde0a95c24ec6c022539d41cf6e2f7c9721e5415d6fb6897472a9cd4b7",
			poolingFile:   "4be450dde3b0273bb9787637cfbd28fe04a7ba6ab9d36ac48e92b11e350ffc23",
			weightsFile:   "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
		},
	},
	{
		name:        "sentence-transformers/all-MiniLM-L12-v2",
		revision:    "a50ef00143b4d5391434df20ae11632588ac25be",
		maxTokens:   128,
		englishOnly: true,
		floors:      Floors{Judged: 0.2, Related: 0.35},
		hashes: map[string]string{
			configFile:    "bc451f333af67312ba0de5018ef1c9ba663cb18549443e568f0bd35262dc1c48",
			tokenizerFile: "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
			modulesFile:   "84e40c8e006c9b1d6c122e02cba9b02458120b5fb0c87b746c41e0207cf642cf",
			sentenceFile:  "70f4448f31320443fe3557cacea5abf2dcc4915dda8c80646bec9f3bb0aa5a1f",
			poolingFile:   "4be450dde3b0273bb9787637cfbd28fe04a7ba6ab9d36ac48e92b11e350ffc23",
			weightsFile:   "d2d541e5f101695ae495eacd867a8d025ecfe8f9674fb23aa6cf93cdb60a5542",
		},
	},
	{
		name:           "intfloat/e5-small-v2",
		revision:       "ffb93f3bd4047442299a41ebb6fa998a38507c52",
		maxTokens:      512,
		englishOnly:    true,
		queryPrefix:    "query: ",
		documentPrefix: "passage: ",
		hashes: map[string]string{
			configFile:    "5dfb0363cd0243be179c03bcaafd1542d0fbb95e8cbcf575fff3e229342adc2f",
			tokenizerFile: "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66",
			modulesFile:   "c6e29747481e8b5dd2b58401966aeac910de39092f90cda9a704b1545f902b04",
			sentenceFile:  "948201d8329907aae938fa62f9ceeed53f5694dacc2b87b9f3b78b37ee986529",
			poolingFile:   "987f7a67a38fa564c849bb5d277c52ab9088a84368fc0be31a354125aebb12a0",
			weightsFile:   "45bfa60070649aae2244fbc9d508537779b93b6f353c17b0f95ceccb1c5116c1",
		},
	},
	{
		name:      MultilingualModel,
		revision:  "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
		maxTokens: 128,
		floors:    Floors{Judged: 0.21, Related: 0.35},
		hashes: map[string]string{
			configFile:    "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e",
			tokenizerFile: "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
			modulesFile:   "8f4b264b80206c830bebbdcae377e137925650a433b689343a63bdc9b3145460",
			sentenceFile:  "70f4448f31320443fe3557cacea5abf2dcc4915dda8c80646bec9f3bb0aa5a1f",
			poolingFile:   "4be450dde3b0273bb9787637cfbd28fe04a7ba6ab9d36ac48e92b11e350ffc23",
			weightsFile:   "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
		},
	},
	{
		name:     DefaultReranker,
		revision: "233902d25c440f23af6f7d6e94d2946bac0bee0a",
		hashes: map[string]string{
			configFile:    "380e02c93f431831be65d99a4e7e5f67c133985bf2e77d9d4eba46847190bacc",
			tokenizerFile: "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66",
			weightsFile:   "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae",
		},
	},
	{
		name:     DefaultJudge,
		revision: "a150876415327c80daeff35ca6f68f5ed8cf5c24",
		hashes: map[string]string{
			configFile:    "8d9f07bf7ba54a6fc3b1962483056f94c39dcf188db4cf61843e1c88f94b2342",
			tokenizerFile: "5124ef2ead1a10a717703bc436de7f353da76d6340e4587719b42b1693707964",
			weightsFile:   "4e4fc4977f8d29d2a164255c8f69b9d6c158deeb309bb5e70445b94666ccd9e9",
		},
	},
}

// Floors are the least cosines at which two facts are worth a look.
type Floors struct {
	Judged  float64 // the judge reads them
	Related float64 // they are linked
}

// FloorsOf returns a model's floors, and whether any have been calibrated for it.
func FloorsOf(model string) (Floors, bool) {
	floors := profileByName(model).floors
	return floors, floors != Floors{}
}

// EnglishOnly reports whether an embedding model is known to have been trained on English alone.
func EnglishOnly(model string) bool { return profileByName(model).englishOnly }

func profileByName(name string) profile {
	for _, known := range knownModels {
		if known.name == name {
			return known
		}
	}
	return profile{name: name}
}

// profileByWeights names a folder by its content, so that a store keeps its
// vectors when the folder moves, and drops them when the weights change.
func profileByWeights(sha256 string) profile {
	for _, known := range knownModels {
		if known.hashes[weightsFile] == sha256 {
			return known
		}
	}
	return profile{name: "local:" + sha256[:16]}
}

// settingsRepo lists the small files, which tell whether the model is usable.
func (p profile) settingsRepo() hub.Repo {
	return p.tokenizerRepo(modulesFile, sentenceFile, poolingFile)
}

// tokenizerRepo lists the small files that every model has, and more.
func (p profile) tokenizerRepo(more ...string) hub.Repo {
	files := append([]string{configFile, tokenizerFile}, more...)
	if p.hashes == nil {
		files = append(files, "vocab.txt", "tokenizer_config.json")
	}
	return p.repo(files...)
}

func (p profile) repo(paths ...string) hub.Repo {
	repo := hub.Repo{Name: p.name, Revision: p.revision}
	for _, path := range paths {
		required := p.hashes[path] != "" || path == configFile || path == weightsFile
		repo.Files = append(repo.Files, hub.File{Path: path, SHA256: p.hashes[path], Optional: !required})
	}
	return repo
}
