package cli

import (
	"errors"
	"reflect"

	"github.com/alecthomas/kong"
)

// refuseRepeats has every flag that holds one value refuse a second, different one. Kong would keep the last.
func refuseRepeats(parser *kong.Kong) error {
	return kong.Visit(parser.Model, func(node kong.Visitable, next kong.Next) error {
		if flag, ok := node.(*kong.Flag); ok && !flag.IsCumulative() {
			flag.Mapper = &onceMapper{Mapper: flag.Mapper, isBool: flag.IsBool()}
		}
		return next(nil)
	})
}

// A onceMapper decodes one flag of one command line.
type onceMapper struct {
	kong.Mapper
	isBool bool

	given       bool
	text, value any // as first given
}

func (m *onceMapper) IsBool() bool { return m.isBool }

func (m *onceMapper) Decode(ctx *kong.DecodeContext, target reflect.Value) error {
	text := ctx.Scan.Peek().Value
	if err := m.Mapper.Decode(ctx, target); err != nil {
		return err
	}
	// A default is decoded into the field itself, and the command line into a copy.
	if field := ctx.Value.Target; target.CanAddr() && target.Addr().Equal(field.Addr()) {
		return nil
	}
	value := reflect.Indirect(target).Interface() // a copy, as kong writes through a pointer again
	// The text counts too, since an age such as 7d is another time at each reading.
	if same := reflect.DeepEqual(m.value, value) || !m.isBool && text == m.text; m.given && !same {
		return errors.New("is given twice with different values, and takes only one")
	}
	m.given, m.text, m.value = true, text, value
	return nil
}
