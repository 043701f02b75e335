package keyword

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"
)

// indexOf numbers texts from 0.
func indexOf(texts ...string) Index {
	docs := make([]Document, len(texts))
	for i, text := range texts {
		docs[i] = Document{ID: int64(i), Text: text}
	}
	return Index{}.Add(docs)
}

func search(x Index, query string) []int64 {
	var ids []int64
	for _, hit := range x.TopK(ParseQuery(query), 10, nil) {
		ids = append(ids, hit.ID)
	}
	return ids
}

type searchCase struct{ query, found, notFound string }

var searchCases = map[string][]searchCase{
	"a query is not syntax": {
		{"cache:warm", "run cache:warm first", "run it first"},
		{`say "hi`, `they say "hi" twice`, "goodbye"},
		{"(draft", "the plan (draft)", "the plan (final)"},
		{"retry OR", "retry later", "give up"},
		{"don't", "don't deploy", "Don can deploy"},
		{"docs/setup", "see docs/setup.md", "see readme.md"},
		{"pre-commit", "the pre-commit hook", "the hook"},
		{"-deploy*", "deploy", "deplete"},
	},
	"any word matches": {{"deploy rollback friday unicorn", "deploy and rollback on Friday", "Monday"}},
	"scripts without spaces": {
		{"备份", "数据库备份每天运行", "数据库"},
		{"猫", "我的猫很可爱", "我的狗很可爱"},
		{"黑猫", "猫", "狗"},
		{"redis", "使用Redis缓存", "使用缓存"},
		{"ｶﾞｽ", "ガスを止める", "水を止める"},
		{"ข้าว", "ฉันกินข้าวเช้า", "ฝนตก"},
		{"서울", "서울에서 만나요", "부산에 가요"},
	},
	"folding": {
		{"пароль", "Пароль", "парк"},
		{"елка", "ёлка", "белка"},
		{"cafe", "café", "cage"},
		{"cafe", "cafe\u0301", "cage"},
		{"CAFÉ", "cafe", "cage"},
		{"strasse", "Straße", "Strafe"},
		{"lodz", "Łódź", "odz"},
		{"istanbul", "İSTANBUL", "stanbul"},
		{"οδος", "ΟΔΌΣ", "οδ"},
		{"api", "ＡＰＩ", "ape"},
		{"كتب", "كَتَبَ", "كلب"},
		{"backup", "back\u00adup", "back"},
	},
	"marks that carry meaning": {
		{"काम", "काम", "कम"},
		{"कुल", "कुल", "कल"},
		{"が", "が", "か"},
		{"ป่", "ป่า", "ป้า"},
		{"мой", "мой", "мои"},
	},
	"English": {
		{"deploying", "it deployed", "it departed"},
		{"the who", "a concert by The Who", "a concert"},
		{"the database", "database", "the cache"},
		{"US office", "moved to the US", "moved"},
		{"willing", "willing", "it will rain"},
		{"Ana’s", "Ana", "Bo's"},
		{"ana", "Ana's", "Bo's"},
		{"don’t", "DON'T", "do"},
		{"école", "l'école", "l'eau"},
	},
	"identifiers": {
		{"user", "getUserID", "getOrderID"},
		{"getuserid", "db.getUserID()", "get user id"},
		{"server", "HTTPServer", "HTTPClient"},
		{"url", "URLs", "ur"},
		{"retry", "max_retries", "max_size"},
		{"4012", "ERR-4012", "ERR-4013"},
		{"4012", "ERR4012", "ERR4013"},
		{"c", "C#", "F#"},
	},
	"signs": {
		{"-18", "keep at -18", "keep at 18"},
		{"18", "keep at 18", "keep at -18"},
		{"-18", "(−18°C)", "10-18"},
		{"-18", "low:-18C", "low:18C"},
		{"2021", "2020年-2021年", "2020年"},
		{"10", "5%-10%", "x=-10"},
		{"1001234567", "chat -1001234567", "chat -1001234568"},
	},
	"emoji": {
		{"🚀", "shipped🚀🎉", "shipped🎉"},
		{"👍", "👍🏽", "👎🏽"},
		{"❤", "❤️", "☀️"},
		{"🇫🇷", "🇫🇷", "🇷🇫"},
	},
	"damaged or huge text": {
		{"half", "half\ufffd", "other\ufffd"},
		{"beta\xff", "alpha\x00beta\xed\xa0\xbd", "alpha\x00\xff"},
		{strings.Repeat("x", 1<<16), strings.Repeat("X", 1<<16), strings.Repeat("x", 1<<16) + "y"},
	},
}

func TestQueryFinds(t *testing.T) {
	for name, cases := range searchCases {
		t.Run(name, func(t *testing.T) {
			for _, c := range cases {
				if got := search(indexOf(c.found, c.notFound), c.query); !slices.Equal(got, []int64{0}) {
					t.Errorf("%.40q in [%.40q %.40q] found %v, want [0]", c.query, c.found, c.notFound, got)
				}
			}
		})
	}
}

func TestWholeOutranksParts(t *testing.T) {
	for whole, parts := range map[string]string{
		"getUserID": "get user ID", "cache:warm": "cache warm", "docs/setup": "docs setup",
		"pre-commit": "pre commit", "max_retries": "max retries", "v1.2.3": "v1.3.2",
		"ERR-4012": "ERR 4012", "C#": "C++", "C++": "C", "备份": "份 备",
	} {
		for _, text := range []string{whole, "see " + whole + ".", "app." + whole} {
			if got := search(indexOf(text, parts), whole); !slices.Equal(got, []int64{0, 1}) {
				t.Errorf("%q in [%q %q] found %v, want [0 1]", whole, text, parts, got)
			}
		}
	}
}

func TestQueryWithoutWordsFindsNothing(t *testing.T) {
	for _, query := range []string{"", " ", `"(*`, "\x00\xff\ufffd"} {
		if got := search(indexOf(query, "word"), query); got != nil {
			t.Errorf("%q found %v", query, got)
		}
	}
}

func FuzzAnalyzer(f *testing.F) {
	for _, cases := range searchCases {
		for _, c := range cases {
			f.Add(c.found[:min(len(c.found), 100)])
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		a := newAnalyzer()
		tokens := slices.Clone(a.analyze(text))
		if !slices.Equal(tokens, a.analyze(text)) {
			t.Error("cached words give other tokens")
		}
		if limit := 3 * len(norm.NFKD.String(text)); len(tokens) > limit {
			t.Errorf("%d tokens, want at most %d", len(tokens), limit)
		}
		if found := search(indexOf(text), text) != nil; found != (len(tokens) > 0) {
			t.Errorf("text of %d tokens finds itself: %v", len(tokens), found)
		}
	})
}
