package apiv2

import (
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/server/wire"
)

// readUpload leaves a file for the operation to read. It reads bytes at once, alone or from a form.
func (in *input) readUpload(f api.Field, value reflect.Value, query url.Values) (err error) {
	if f.Type == reflect.TypeFor[api.Upload]() {
		in.upload = wire.NewUpload(in.echo, maxImportBytes)
		value.Set(reflect.ValueOf(in.upload))
		return nil
	}
	var content []byte
	limit := int64(memory.MaxModuleBytes)
	if in.op == api.AddImage.Operation {
		limit = memory.MaxAttachmentBytes
	}
	if kind, options, _ := mime.ParseMediaType(in.echo.Request().Header.Get(echo.HeaderContentType)); kind == echo.MIMEMultipartForm {
		in.upload = wire.NewUpload(in.echo, limit+api.MaxBodyBytes) // with room for the other parts
		content, err = in.readForm(multipart.NewReader(in.upload, options["boundary"]), f.Name, query)
	} else {
		in.upload = wire.NewUpload(in.echo, limit)
		content, err = io.ReadAll(in.upload)
	}
	value.SetBytes(content)
	return err
}

// readForm returns the part that holds the file, and adds the others to the query.
func (in *input) readForm(form *multipart.Reader, filePart string, query url.Values) (file []byte, _ error) {
	for others := in.names(api.InQuery); ; {
		name, content, err := nextPart(form)
		switch {
		case errors.Is(err, io.EOF) && file == nil:
			return nil, memory.Invalid(filePart, "is required, as the form's part that holds the file")
		case errors.Is(err, io.EOF):
			_, err = io.Copy(io.Discard, in.upload) // only its end lifts the deadline
			return file, err
		case err != nil:
			return nil, memory.Invalid("body", "is not a well-formed multipart form")
		case query.Has(name) || name == filePart && file != nil:
			return nil, memory.Invalid(name, "is given more than once")
		case name == filePart:
			file = content
		case slices.Contains(others, name):
			query.Set(name, string(content))
		default:
			return nil, memory.Invalid("body", "has the unknown part %.64q; its parts are %s, %s", name, filePart, strings.Join(others, ", "))
		}
	}
}

func nextPart(form *multipart.Reader) (name string, content []byte, err error) {
	part, err := form.NextPart()
	if err != nil {
		return "", nil, err
	}
	content, err = io.ReadAll(part)
	return part.FormName(), content, err
}
