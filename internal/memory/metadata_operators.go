package memory

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// The bounds of a filter, each of whose comparisons may be made for every memory.
const (
	MaxFilterDepth       = 16 // of operators inside one another
	MaxFilterComparisons = 1000
)

const knownOperators = "eq, ne, gt, gte, lt, lte, in, nin, exists, contains, icontains, AND, OR, NOT and NOR"

var (
	joins  = map[string]Operator{"and": AllOf, "or": AnyOf, "not": NoneOf, "nor": NoneOf}
	orders = map[string]Operator{"gt": Greater, "gte": AtLeast, "lt": Less, "lte": AtMost}
	// operatorNames also has those of other filter languages, which are refused, and not taken for fields.
	operatorNames = strings.Fields(`eq ne gt gte lt lte in nin exists contains icontains and or not nor
		neq ge le notin equals notequals greaterthan lessthan between range like ilike notlike regex match matches
		startswith endswith beginswith notcontains containsany containsall all any elemmatch isnull isempty
		= == != <> > >= < <=`)
)

// operatorName makes $notIn, not_in and NOT IN one name.
var operatorName = strings.NewReplacer("$", "", "_", "", " ", "")

func nameOf(key string) string { return operatorName.Replace(strings.ToLower(key)) }

func isOperator(key string) bool {
	return strings.HasPrefix(key, "$") || slices.Contains(operatorNames, nameOf(key))
}

// LiteralCondition takes the metadata that has each of the filter's fields, and reads no key as an operator.
func LiteralCondition(filter Metadata) (all Condition) {
	for field, value := range filter.Fields() {
		all.Parts = append(all.Parts, equal(field, value))
	}
	return all
}

// ParseCondition reads a filter with operators. Since stored metadata may have keys that
// look like operators, the result also takes all that the filter's LiteralCondition does.
func ParseCondition(filter Metadata) (Condition, error) {
	if filter.text == "" {
		return Condition{}, nil
	}
	return new(conditionParser).object(filter.Fields(), 0)
}

type conditionParser struct{ comparisons int }

func equal(field string, value any) Condition {
	return Condition{Operator: Equal, Field: field, Value: value}
}

func join(operator Operator, parts ...Condition) Condition {
	return Condition{Operator: operator, Parts: parts}
}

func misused(key, want string) error {
	return Invalid("metadata", "the operator %.40q takes %s", key, want)
}

func unsupported(key string) error {
	return Invalid("metadata", "the operator %.40q is not supported here; a filter such as {\"priority\": {\"gte\": 3}} may use %s", key, knownOperators)
}

// count adds comparisons at a depth, and refuses a filter that is past its bounds.
func (p *conditionParser) count(comparisons, depth int) error {
	if p.comparisons += comparisons; p.comparisons > MaxFilterComparisons {
		return Invalid("metadata", "a filter makes at most %d comparisons", MaxFilterComparisons)
	}
	if depth > MaxFilterDepth {
		return Invalid("metadata", "a filter's operators nest at most %d deep", MaxFilterDepth)
	}
	return nil
}

func (p *conditionParser) object(fields map[string]any, depth int) (all Condition, _ error) {
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		part, err := p.entry(key, fields[key], depth)
		if err != nil {
			return Condition{}, err
		}
		if part.Operator != Equal {
			part = join(AnyOf, part, equal(key, fields[key]))
		}
		all.Parts = append(all.Parts, part)
	}
	return all, nil
}

func (p *conditionParser) entry(key string, value any, level int) (Condition, error) {
	operator, isJoin := joins[nameOf(key)]
	object, _ := value.(map[string]any)
	switch marked, suffix := strings.HasPrefix(key, "$"), strings.LastIndex(key, "__"); {
	case isJoin && (marked || depth(value) > 0):
		parts, err := p.filters(key, value, level+1)
		return join(operator, parts...), err
	case marked:
		return Condition{}, unsupported(key)
	case suffix > 0 && isOperator(key[suffix:]):
		return Condition{}, unsupported(key[suffix:])
	case slices.ContainsFunc(slices.Collect(maps.Keys(object)), isOperator):
		return p.comparisonsOf(key, object, level+1)
	}
	return equal(key, value), p.count(1, level)
}

// filters reads what AND, OR, NOT or NOR joins.
func (p *conditionParser) filters(key string, value any, depth int) (parts []Condition, _ error) {
	const want = `a list of filters, such as [{"status": "open"}, {"priority": 1}]`
	list, _ := value.([]any)
	if _, isObject := value.(map[string]any); isObject && nameOf(key) == "not" {
		list = []any{value}
	}
	if len(list) == 0 {
		return nil, misused(key, want)
	}
	for _, element := range list {
		fields, _ := element.(map[string]any)
		if len(fields) == 0 {
			return nil, misused(key, want)
		}
		part, err := p.object(fields, depth)
		if err != nil {
			return nil, err
		}
		parts = append(parts, part)
	}
	return parts, nil
}

func (p *conditionParser) comparisonsOf(field string, operators map[string]any, depth int) (all Condition, _ error) {
	for _, key := range slices.Sorted(maps.Keys(operators)) {
		list, _ := operators[key].([]any)
		if err := p.count(max(1, len(list)), depth); err != nil {
			return Condition{}, err
		}
		part, err := p.comparison(field, key, operators[key], depth)
		if err != nil {
			return Condition{}, err
		}
		all.Parts = append(all.Parts, part)
	}
	return all, nil
}

func (p *conditionParser) comparison(field, key string, value any, depth int) (Condition, error) {
	switch name := nameOf(key); name {
	case "eq":
		return equal(field, value), nil
	case "ne":
		return join(NoneOf, equal(field, value)), nil
	case "gt", "gte", "lt", "lte":
		return scalarComparison(orders[name], field, key, value)
	case "contains":
		return scalarComparison(Contains, field, key, value)
	case "icontains":
		return scalarComparison(ContainsInAnyCase, field, key, value)
	case "in":
		return membership(AnyOf, field, key, value)
	case "nin":
		return membership(NoneOf, field, key, value)
	case "exists":
		return existence(field, key, value)
	case "not":
		part, err := p.entry(field, value, depth)
		return join(NoneOf, part), err
	}
	return Condition{}, unsupported(key)
}

func scalarComparison(operator Operator, field, key string, value any) (Condition, error) {
	switch value.(type) {
	case string, json.Number:
		return Condition{Operator: operator, Field: field, Value: value}, nil
	}
	return Condition{}, misused(key, "a number or a string")
}

func membership(operator Operator, field, key string, value any) (Condition, error) {
	list, isList := value.([]any)
	if !isList {
		return Condition{}, misused(key, `a list, such as ["open", "done"]`)
	}
	c := join(operator)
	for _, element := range list {
		c.Parts = append(c.Parts, equal(field, element))
	}
	return c, nil
}

func existence(field, key string, value any) (Condition, error) {
	switch value {
	case true:
		return join(NoneOf, equal(field, nil)), nil
	case false:
		return join(AllOf, equal(field, nil)), nil
	}
	return Condition{}, misused(key, "true or false")
}
