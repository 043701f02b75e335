package service_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
)

func judgingClient(t *testing.T) client {
	c, _ := learnedClient(t)
	return c
}

func TestUsersNeverMeet(t *testing.T) {
	for _, users := range [][2]string{{`"a"`, `"b"`}, {`1`, `2`}, {`"a"`, `null`}, {`null`, `7`}, {`9007199254740992`, `9007199254740993`}} {
		c := judgingClient(t)
		for i, user := range users {
			plain, keyed := `{"user_id":`+user+`}`, `{"claim_key":"plan","user_id":`+user+`}`
			c.remember(plain, "The user lives in "+[]string{"Oslo", "Lima"}[i], "Tea is served cold")
			c.remember(keyed, "Subscribed to "+[]string{"Basic", "Premium"}[i])
		}
		scan, err := try(c, api.Scan, api.ScanRequest{Auto: true})
		c.check(err)
		conflicts, err := try(c, api.ListConflicts, api.ConflictsRequest{Limit: 10})
		if err != nil || conflicts.Total > 0 || scan.Reviewed != (api.Reviewed{}) {
			t.Errorf("%v: %d conflicts, scan %+v, %v", users, conflicts.Total, scan, err)
		}
		c.wantLive(6, 5, 4, 3, 2, 1)
	}
}

func TestOtherUsersDoNotCrowdOutAUsersOwnFact(t *testing.T) {
	c := judgingClient(t)
	c.remember(`{"user_id":7}`, "The user lives in Oslo")
	for i := range 12 {
		c.remember(fmt.Sprintf(`{"user_id":"other%d"}`, i), "The user lives in Lima")
	}
	if got := c.remember(`{"user_id":"7"}`, "The user lives in Lima").Decisions[0]; fmt.Sprint(got.Supersedes) != "[1]" {
		t.Errorf("got %+v", got)
	}
}

func TestNamingAnotherUsersMemoryRetiresNothing(t *testing.T) {
	c := newClient(t, host.Options{})
	c.remember(`{"user_id":"a"}`, "Lives in Oslo")
	c.remember(`{"supersedes":1,"user_id":"b"}`, "Lives in Lima")
	c.wantLive(2, 1)
	c.remember(`{"supersedes":1}`, "Lives in Bergen")
	must(c, api.Update, api.UpdateRequest{ID: 2, Content: new("Lives in Cusco"), Metadata: new(memory.StoredMetadata(`{"user_id":"c"}`))})
	c.wantLive(4, 3)
}

func TestUsersWhoseIDsAreRedactedStayApart(t *testing.T) {
	c := newClient(t, host.Options{})
	for i, user := range []string{"a1", "b2", "a1"} {
		c.remember(`{"claim_key":"home","user_id":"ghp_`+strings.Repeat(user, 18)+`"}`, "Lives in "+[]string{"Oslo", "Lima", "Oslo"}[i])
	}
	c.wantLive(2, 1)
}
