package client

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"reflect"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/memory"
)

// encode returns the HTTP request of the exchange, which leaves out the fields that are not given.
func (e exchange) encode(ctx context.Context, base string) (*http.Request, error) {
	path := strings.Replace(e.op.Path, "{store}", url.PathEscape(e.store), 1)
	query, fields := url.Values{}, map[string]any{}
	for _, f := range e.op.Fields {
		value := f.Of(e.request)
		switch {
		case f.In == api.InPath && f.IsID() && (value.Int() < 1 || value.Int() > memory.MaxID):
			return nil, fmt.Errorf("memory %d: %w", value.Int(), api.ErrNotFound)
		case f.In == api.InPath:
			path = strings.Replace(path, "{"+f.Name+"}", url.PathEscape(fmt.Sprint(value)), 1)
		case value.IsZero() && !f.Required:
		case f.In == api.InQuery:
			query[f.Name] = parameter(f, reflect.Indirect(value).Interface())
		case f.In == api.InBody:
			fields[f.Name] = value.Interface()
		}
	}
	body, contentType, err := e.body(fields, query)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, e.op.Method, strings.TrimSuffix(base+"/api/v2"+path+"?"+query.Encode(), "?"), body)
	if err != nil {
		return nil, err
	}
	for name, value := range map[string]string{api.KeyHeader: e.key, "Content-Type": contentType} {
		if value != "" {
			request.Header.Set(name, value)
		}
	}
	return request, nil
}

func parameter(f api.Field, value any) []string {
	switch value := value.(type) {
	case []string:
		return value
	case []int64:
		return api.Each(value, func(id int64) string { return fmt.Sprint(id) })
	case time.Time:
		return []string{value.UTC().Format(time.RFC3339Nano)}
	case json.RawMessage:
		return []string{string(value)}
	}
	if f.IsJSON() {
		text, _ := memory.EncodeJSON(value) // metadata and maps of texts always encode
		return []string{string(text)}
	}
	return []string{fmt.Sprint(value)}
}

// body returns nil if there is to be none. A form takes over the query's parameters.
func (e exchange) body(fields map[string]any, query url.Values) (_ io.Reader, contentType string, _ error) {
	if uploads := e.op.FieldsIn(api.InUpload); len(uploads) > 0 {
		f := uploads[0]
		if file, isFile := f.Of(e.request).Interface().(api.Upload); isFile {
			return file.Contents(), "application/octet-stream", nil
		}
		// A config or a caption can be too long for a URL, and proxies log URLs.
		defer clear(query)
		query.Set(f.Name, string(f.Of(e.request).Bytes()))
		return form(query)
	}
	if len(fields) == 0 {
		return nil, "", nil
	}
	text, err := memory.EncodeJSON(fields)
	return bytes.NewReader(text), "application/json", err
}

func form(parts url.Values) (_ io.Reader, contentType string, _ error) {
	var body bytes.Buffer
	writer := multipart.NewWriter(&body)
	for name := range parts {
		if err := writer.WriteField(name, parts.Get(name)); err != nil {
			return nil, "", err
		}
	}
	return &body, writer.FormDataContentType(), writer.Close()
}
