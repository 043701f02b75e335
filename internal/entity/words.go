package entity

import "strings"

func set(list string) map[string]bool {
	words := strings.Fields(list)
	all := make(map[string]bool, len(words))
	for _, word := range words {
		all[word] = true
	}
	return all
}

// What paths, addresses and identifiers are made of.
var (
	extensions = set(`go mod sum rs py pyi ipynb js mjs cjs jsx ts tsx vue svelte java kt kts scala swift rb erb php cs c h cc cpp hpp m mm
		ex exs erl hs lua dart zig r pl sh bash zsh ps1 bat sql proto graphql tf tfvars hcl nix mk cmake gradle html htm css scss json jsonl jsonc
		yaml yml toml ini cfg conf xml plist properties lock csv tsv parquet txt md mdx rst tex log pdf doc docx xls xlsx ppt pptx
		png jpg jpeg gif svg webp ico mp3 mp4 wav zip tar gz tgz xz jar wasm exe dll so db sqlite pem crt bak tmp tmpl patch service`)
	files   = set(`Makefile Dockerfile Containerfile Jenkinsfile Gemfile Rakefile Procfile Vagrantfile Caddyfile Justfile Pipfile CODEOWNERS`)
	folders = set(`src lib libs bin cmd pkg internal app apps packages services components modules test tests spec docs doc scripts tools config configs
		conf deploy infra vendor dist public static assets templates migrations examples utils etc usr var tmp`)
	domains = set(`com org net edu gov io dev ai co app cloud info eu uk de fr nl jp cn ru br au ca internal example`)
	// libraries are names that look like files.
	libraries = set(`Node.js Next.js Nuxt.js Vue.js React.js Express.js Nest.js Three.js D3.js Chart.js Ember.js Alpine.js`)
	// standards have numbers, as tickets do.
	standards = set(`UTF SHA ISO AES RSA GPT COVID CRC TLS HTTP BSD GPL LGPL AGPL IEEE UTC GMT`)
	keywords  = set(`true false null nil none None True False`)
	units     = set(`kW kWh kB kHz dB pH mL mAh`)
	// components are the words that make a compound the name of a program or a machine.
	components = set(`api service svc server worker db prod staging dev cli sdk gateway proxy cluster queue bot config ui backend frontend
		controller handler client daemon lib`)
	typeWords = set(`Error Exception Manager Provider Factory Builder Repository Request Response Context Test Job Store View Model Id`)
	prefixes  = set(`mid pre post non per under over top sub multi anti in on off self cross end`)
)

// The words around names.
var (
	clitics  = set(`s d m ll re ve`)
	elisions = set(`l d qu dell all nell`)
	titles   = set(`Mr Mrs Ms Mx Dr Prof Sir Herr Frau Sr Sra Mme`)
	// abbreviations are parts of names whose dot ends no sentence.
	abbreviations = set(`St Mt Ft`)
	particles     = set(`of de del della da das dos di du la le van von der den ter bin ibn al`)
	// nameStarts are ordinary words with which names begin, and nameHeads those that go on with "of".
	nameStarts = set(`New North South East West Northern Southern Eastern Western Central Upper Lower Saint Great United Mount Lake Fort Port Cape
		Royal National Red Blue Green Black White Golden Little Big Project Team Studio Hotel Apache`)
	nameHeads = set(`University Bank Ministry Department Museum Republic Kingdom Institute Church House Board Office Isle Gulf`)
	// givenNames are also ordinary words.
	givenNames = set(`Mark Bill Will Grace Rose Jack Frank Max Pat Rob Sue Ray Dawn Hope Joy Faith Amber Ruby Lily Ivy Holly Daisy Jade Olive
		Miles James Grant Chase Drew Dean Guy Nick Bob Chip Robin Penny Sandy Sally April May June August`)
	// leadWords often stand before a name at the start of a sentence.
	leadWords = set(`use ask call tell see meet met email ping contact add remove drop fix update upgrade install run try keep prefer avoid move switch
		deploy set check read visit replace enable disable restart start stop send sent invite put get got go went let make made give gave pay paid
		book buy bought remind review test open close write wrote chose saw told took left`)
	personVerbs = set(`prefers likes loves hates dislikes lives owns leads manages wants thinks believes knows said told asked agreed
		joined married met`)
	dates = set(`Monday Tuesday Wednesday Thursday Friday Saturday Sunday Mon Tue Wed Thu Thur Fri Sat Sun January February March April May June
		July August September October November December Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec`)
	// acronyms stand for ordinary nouns and units.
	acronyms = set(`AI AM PM API CI CD CLI CPU GPU RAM SSD CSV DB DNS CDN ETA FAQ FYI ASAP GB MB KB TB GUI HR HTTP HTTPS ID IDE IP IT KPI LLM MR
		OK OS PDF PR QA SDK SLA SLO SMS SSO TODO FIXME TTL TV UI UX URL UTC GMT VM VPN VAT CEO CTO CFO COO VP USD EUR GBP REDACTED`)
	// countries are written like function words.
	countries = set(`US WHO`)
)

// Function words, which are never names.
var (
	germanPrepositions = set(`in aus nach bei von`)
	functionWords      = set(`a an the this that these those i you he she it we they me him her us them my your his its our their who whom whose which what
		when where why how and or but nor so yet if then than because although though while whereas unless until since as at by for from in into
		of off on onto out over to up with within without about above across after against along among around before behind below between
		during near per through under via is are was were be been being am do does did has have had can could shall should would must might
		not no yes all any both each every either neither some many much more most few other another such only also just even still
		always never often sometimes now here there today tomorrow yesterday tonight however therefore meanwhile otherwise instead maybe perhaps
		please thanks thank hi hey hello dear bye wow oh ah yeah yep yup nope ok okay sure sorry congrats congratulations`)
	foreignOpeners = set(`Der Die Das Dem Den Ein Eine Einen Im Wir Ich Sie Es Und Für Mit Bei Nach Seit Les Une Nous Je Il Elle Dans Pour Avec Una Para Por Con En`)
)
