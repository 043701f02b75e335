package auth

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"

	"github.com/memweir/memweir/internal/memory"
)

var hashPattern = regexp.MustCompile(`^[0-9a-f]{64}$`)

// A record is an entry with its JSON as written, which edits of other entries keep.
type record struct {
	Entry
	raw json.RawMessage
}

// parse reads a tokens file. Its errors quote no key or value, which could be a token pasted by mistake.
func parse(data []byte) ([]record, error) {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if err := checkSyntax(data); err != nil {
		return nil, err
	}
	var records []record
	err := eachMember(data, func(hash string, raw json.RawMessage) error {
		if !hashPattern.MatchString(hash) {
			return errors.New("the key must be a token's SHA-256 in 64 lowercase hex digits, never the token; " +
				"`memweir token create` adds a correct entry")
		}
		grant, err := parseGrant(raw)
		records = append(records, record{Entry{hash, grant}, raw})
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("entry %w", err)
	}
	return records, nil
}

func checkSyntax(data []byte) error {
	const shape = `it must be a JSON object such as {"<SHA-256 of a token>": ["default"]}, or {} for no tokens`
	var raw json.RawMessage
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data, &raw)); ok {
		return fmt.Errorf("invalid JSON on line %d; %s", 1+bytes.Count(data[:syntax.Offset], []byte("\n")), shape)
	}
	if !bytes.HasPrefix(raw, []byte("{")) {
		return errors.New(shape)
	}
	return nil
}

// eachMember visits the members of a valid JSON object in order. An error starts with the member's position.
func eachMember(object []byte, visit func(key string, value json.RawMessage) error) error {
	decoder := json.NewDecoder(bytes.NewReader(object))
	if _, err := decoder.Token(); err != nil {
		return err
	}
	seen := map[string]int{}
	for position := 1; decoder.More(); position++ {
		token, err := decoder.Token()
		var value json.RawMessage
		if err := errors.Join(err, decoder.Decode(&value)); err != nil {
			return err
		}
		key, _ := token.(string)
		if first, repeated := seen[key]; repeated {
			return fmt.Errorf("%d: has the same key as number %d; remove one", position, first)
		}
		seen[key] = position
		if err := visit(key, value); err != nil {
			return fmt.Errorf("%d: %w", position, err)
		}
	}
	return nil
}

func parseGrant(raw json.RawMessage) (Grant, error) {
	grant := Grant{Role: memory.RoleWrite}
	switch raw[0] {
	case '[':
		if err := setField(&grant, "stores", raw); err != nil {
			return Grant{}, err
		}
	case '{':
		if err := eachMember(raw, func(name string, value json.RawMessage) error { return setField(&grant, name, value) }); err != nil {
			return Grant{}, fmt.Errorf("field %w", err)
		}
	}
	if grant.Stores == nil {
		return Grant{}, errors.New(`must be a list of stores, or an object such as {"stores": ["default"], "role": "read"}`)
	}
	return grant, checkGrant(grant)
}

// setField is strict, since a misspelt or null "role" would otherwise grant write, and an empty "subject" all subjects.
func setField(g *Grant, name string, value json.RawMessage) error {
	var target any
	kind := "a string"
	switch name {
	case "stores":
		target, kind = &g.Stores, "a list of store names"
	case "role":
		target = &g.Role
	case "agent":
		target = &g.Agent
	case "subject":
		target, kind = &g.Subject, "a name"
	case "shared":
		target, kind = &g.Shared, "true or false"
	case "label":
		target = &g.Label
	case "expires_at":
		target, kind = &g.ExpiresAt, "a time such as 2027-01-31T09:00:00Z"
	default:
		return errors.New("is not one of stores, role, agent, subject, shared, label and expires_at")
	}
	if string(value) == "null" || json.Unmarshal(value, target) != nil || name == "subject" && g.Subject == "" {
		return memory.Invalid(name, "must be %s", kind)
	}
	return nil
}

func format(records []record) []byte {
	out := []byte("{")
	for i, r := range records {
		if i > 0 {
			out = append(out, ',')
		}
		out = fmt.Appendf(out, "\n  %q: %s", r.Hash, r.raw)
	}
	if len(records) > 0 {
		out = append(out, '\n')
	}
	return append(out, "}\n"...)
}
