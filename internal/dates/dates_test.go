package dates

import (
	"testing"
	"time"
)

var wednesday = time.Date(2026, 3, 18, 15, 0, 0, 0, time.UTC)

func days(r Range) string { return r.From.Format(time.DateOnly) + " " + r.To.Format(time.DateOnly) }

func TestInQuery(t *testing.T) {
	for query, want := range map[string]string{
		"what did we decide last week?":              "2026-03-09 2026-03-17",
		"Yesterday's deploy":                         "2026-03-17 2026-03-17",
		"errors in the last 3 days":                  "2026-03-15 2026-03-18",
		"two weeks ago":                              "2026-02-25 2026-03-11",
		"last month":                                 "2026-02-01 2026-02-28",
		"since last Friday":                          "2026-03-13 2026-03-18",
		"on 8th of May, 2023":                        "2023-05-08 2023-05-08",
		"on June 2":                                  "2025-06-02 2025-06-02",
		"trips in September 2023":                    "2023-09-01 2023-09-30",
		"in July":                                    "2025-07-01 2025-07-31",
		"during 2024":                                "2024-01-01 2024-12-31",
		"before 2026-01-05":                          "1970-01-01 2026-01-04",
		"after May 2023":                             "2023-06-01 2026-03-18",
		"since 2023":                                 "2023-01-01 2026-03-18",
		"since January":                              "2026-01-01 2026-03-18",
		"last March":                                 "2025-03-01 2025-03-31",
		"the day before yesterday":                   "2026-03-16 2026-03-16",
		"at 2023-05-08T14:00:00Z":                    "2023-05-08 2023-05-08",
		"2023/05/08":                                 "2023-05-08 2023-05-08",
		"8 may 2023":                                 "2023-05-08 2023-05-08",
		"on the 8th of may":                          "2025-05-08 2025-05-08",
		"port 80 may be shut since 3 May":            "2025-05-03 2026-03-18",
		"between 3 and 9 March 2026":                 "2026-03-03 2026-03-09",
		"from March to May 2026":                     "2026-03-01 2026-05-31",
		"from November to February 2025":             "2024-11-01 2025-02-28",
		"from December until February":               "2025-12-01 2026-02-28",
		"between the 15th and the 20th of March":     "2026-03-15 2026-03-20",
		"from March 3 to 9, 2024":                    "2024-03-03 2024-03-09",
		"from 28 Dec 2023 through 2 Jan":             "2023-12-28 2024-01-02",
		"3-9 March 2026":                             "2026-03-03 2026-03-09",
		"March 3–9":                                  "2026-03-03 2026-03-09",
		"between 2026-01-05 and 18.02.2026":          "2026-01-05 2026-02-18",
		"from 2019 to 2021":                          "2019-01-01 2021-12-31",
		"from 3 March to yesterday":                  "2026-03-03 2026-03-17",
		"from 9 March 2026 to 3 March 2026":          "2026-03-09 2026-03-09",
		"between 3 and 9 retries, from 2048 to 2096": "",
		"between 3 and 9 may fail":                   "",
		"ticket 28-3 March":                          "",
		"on Tuesday":                                 "2026-03-17 2026-03-17",
		"on Wednesday":                               "2026-03-18 2026-03-18",
		"since Thursday":                             "2026-03-12 2026-03-18",
		"on Tuesday 3 March":                         "2026-03-03 2026-03-03",
		"on Tuesdays":                                "",
		"18.03.2026":                                 "2026-03-18 2026-03-18",
		"3/18/2026":                                  "2026-03-18 2026-03-18",
		"since 3/3/2026":                             "2026-03-03 2026-03-18",
		"3/4/2026, 13/13/2026 or 1.18.03.2026":       "",
		"Go 1.22 May Break Builds":                   "",
		"users who sign in may see it":               "",
		"in Mary's report we trust in Jane":          "",
		"2023-13-45 or 31 April":                     "",
		"1.5 years ago, or twenty-one days ago":      "",
		"on the last day of the month":               "",
		"may I use the marketing list":               "",
		"port 2020 in marketing":                     "",
	} {
		got := ""
		if mention, found := InQuery(query, wednesday); found {
			got = days(mention.Range)
		}
		if got != want {
			t.Errorf("%q gives %q, want %q", query, got, want)
		}
	}
}

func TestStartAndEnd(t *testing.T) {
	for text, want := range map[string][2]string{
		"2026-03-01":                {"2026-03-01T00:00:00Z", "2026-03-01T23:59:59.999999Z"},
		"2026-03-01T14:30:00+01:00": {"2026-03-01T13:30:00Z", "2026-03-01T13:30:00Z"},
		"3mo":                       {"2025-12-18T15:00:00Z", "2025-12-18T15:00:00Z"},
	} {
		start, _ := Start(text, wednesday)
		end, err := End(text, wednesday)
		if got := [2]string{start.UTC().Format(time.RFC3339Nano), end.UTC().Format(time.RFC3339Nano)}; got != want || err != nil {
			t.Errorf("%q gives %q, %v", text, got, err)
		}
	}
	for _, ambiguous := range []string{"01/02/2026", "30m"} {
		if _, err := Start(ambiguous, wednesday); err == nil {
			t.Errorf("%s was taken", ambiguous)
		}
	}
}

func TestAnAgeEndsInTheMonthThatItNames(t *testing.T) {
	for _, row := range [][3]string{{"2026-03-31", "1mo", "2026-02-28"}, {"2026-05-31", "1mo", "2026-04-30"}, {"2028-02-29", "1y", "2027-02-28"}, {"2026-03-31", "2d", "2026-03-29"}} {
		now, _ := time.Parse(time.DateOnly, row[0])
		if got, err := Start(row[1], now); err != nil || got.Format(time.DateOnly) != row[2] {
			t.Errorf("%s before %s is %v, %v", row[1], row[0], got, err)
		}
	}
}

func FuzzInQuery(f *testing.F) {
	f.Add("since 31st of ſep 2023, few hours ago")
	f.Fuzz(func(t *testing.T, query string) {
		if mention, found := InQuery(query, wednesday); found && mention.Phrase == "" {
			t.Errorf("%q gives %+v", query, mention)
		}
	})
}
