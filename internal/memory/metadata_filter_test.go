package memory

import (
	"strings"
	"testing"
)

const filtered = `{"n":5,"text":"12","big":9007199254740993,"status":"Open","tags":["a","b"],"at":"2026-03-18T01:00:00+02:00","deep":{"k":1},"span":{"gte":3},"or":"x"}`

var filterVerdicts = map[string]bool{
	`{"n":{"gte":5}}`: true, `{"n":{"$gt":5}}`: false, `{"n":{"gt":4.5,"$LT":6}}`: true, `{"n":{"lte":4}}`: false, `{"n":{"lt":5}}`: false,
	`{"text":{"gt":3}}`: true, `{"status":{"gt":3}}`: false, `{"absent":{"lt":3}}`: false, `{"big":{"gt":9007199254740992}}`: true,
	`{"at":{"lt":"2026-03-18"}}`: true, `{"deep.k":{"eq":1.0}}`: true, `{"n":{"ne":5}}`: false, `{"absent":{"ne":5}}`: true, `{"tags":{"ne":"a"}}`: false,
	`{"tags":{"in":["b","c"]}}`: true, `{"n":{"in":[]}}`: false, `{"n":{"$nin":[1,5]}}`: false, `{"n":{"exists":true}}`: true, `{"n":{"exists":false}}`: false,
	`{"status":{"contains":"ope"}}`: false, `{"status":{"icontains":"ope"}}`: true, `{"n":{"$not":{"$gt":7}}}`: true,
	`{"OR":[{"n":1},{"status":"Open"}]}`: true, `{"$and":[{"n":1},{"status":"Open"}]}`: false, `{"NOT":{"n":5}}`: false,
	`{"NOT":[{"n":1},{"n":2}]}`: true, `{"$nor":[{"n":1},{"n":5}]}`: false, `{"n":4,"OR":[{"n":5}]}`: false,
	`{"span":{"gte":3}}`: true, `{"or":"x"}`: true, `{"deep":{"k":1}}`: true, `{"deep":{"k":2}}`: false, `{"absent":null}`: true,
}

func TestMetadataOperators(t *testing.T) {
	for filter, want := range filterVerdicts {
		c, err := ParseCondition(StoredMetadata(filter))
		if err != nil || c.Matches(StoredMetadata(filtered)) != want {
			t.Errorf("%s: want %t; error %v", filter, want, err)
		}
	}
}

func TestAFilterKnowsAUserAsAbsorbDoes(t *testing.T) {
	for _, stored := range []string{`{"user_id":7,"n":7}`, `{"user_id":"7","n":7}`} {
		for filter, want := range map[string]bool{
			`{"user_id":7}`: true, `{"user_id":"7"}`: true, `{"user_id":{"in":["7"]}}`: true, `{"user_id":{"ne":7}}`: false,
			`{"user_id":"07"}`: false, `{"user_id":null}`: false, `{"n":"7"}`: false,
		} {
			c, err := ParseCondition(StoredMetadata(filter))
			if err != nil || c.Matches(StoredMetadata(stored)) != want {
				t.Errorf("%s on %s: want %t; error %v", filter, stored, want, err)
			}
		}
	}
}

func TestAnOperatorThatCannotWorkIsNamed(t *testing.T) {
	for filter, want := range map[string]string{
		`{"a":{"$regex":"x"}}`: `"$regex"`, `{"a":{"between":[1,2]}}`: `"between"`, `{"a":{">=":1}}`: `">="`, `{"a__gte":1}`: `"__gte"`,
		`{"$gte":1}`: `"$gte"`, `{"a":{"gte":1,"b":2}}`: `"b"`, `{"a":{"in":"x"}}`: `"in" takes`, `{"a":{"gt":[1]}}`: `"gt" takes`,
		`{"OR":[]}`: `"OR" takes`, `{"$or":1}`: `"$or" takes`, `{"AND":[1]}`: `"AND" takes`, `{"a":{"exists":{}}}`: `"exists" takes`,
		strings.Repeat(`{"NOT":`, 17) + `{"a":1}` + strings.Repeat("}", 17):  "deep",
		`{"a":{"in":[` + strings.Repeat("1,", MaxFilterComparisons) + `1]}}`: "comparisons",
	} {
		if _, err := ParseCondition(StoredMetadata(filter)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: got %v, want %s", filter, err, want)
		}
	}
}

func FuzzAFilterKeepsItsLiteralMatches(f *testing.F) {
	for filter := range filterVerdicts {
		f.Add(filter, filtered)
	}
	f.Fuzz(func(t *testing.T, filterText, storedText string) {
		filter, _ := ParseMetadata([]byte(filterText))
		stored, _ := ParseMetadata([]byte(storedText))
		c, err := ParseCondition(filter)
		for _, m := range []Metadata{stored, filter} {
			if err == nil && !c.Matches(m) && LiteralCondition(filter).Matches(m) {
				t.Errorf("%s misses %s", filter, m)
			}
		}
	})
}

func TestNearNames(t *testing.T) {
	for given, want := range map[string]string{
		"shop_web": "shop-web", "shopweb": "shop-web", "web-shop": "shop-web", "shop": "shop-api shop-web", "billign": "billing", "blgo": "blog", "docs": "", "-": "",
	} {
		if got := strings.Join(NearNames(given, []string{"shop-web", "shop-api", "billing", "blog"}), " "); got != want {
			t.Errorf("%s: got %q, want %q", given, got, want)
		}
	}
}
